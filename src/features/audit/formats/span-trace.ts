import { isObject } from "../../../core/json.js";
import { grouped } from "../../../core/lists.js";
import { decoded } from "../../../text/fields.js";
import type { SpanContent } from "./conventions.js";
import { canonicalArgs, joinMentions, type MentionedCall } from "./mentions.js";
import { mentionsOf } from "./messages.js";
import type { RecordedCall, RecordedTrace } from "./recorded-trace.js";

export interface Span {
  id?: string;
  parent?: string;
  start: bigint;
  failed: boolean;
  agent?: string;
  /** The model stopped in order to call tools. */
  endsInCalls: boolean;
  content?: SpanContent;
}

interface SpanCall extends MentionedCall {
  /** The span that ran it, or else the one in which the model asked for it. Absent if only a history holds it. */
  span?: Omit<Span, "content">;
  ran?: boolean;
  /** Where it comes among the calls of the conversation. */
  position?: number;
}

/** Long attributes are cut off and private ones masked, so in a span only an object counts as arguments. */
const objectArgs = (args: unknown) => [decoded(args)].find(isObject);

export const byStart = (a?: bigint, b?: bigint) => Number((a ?? 0n) - (b ?? 0n));

/** The spans of one trace, in any order. Each call counts once, however many spans record it. */
export class SpanTrace {
  /** Of its first span of an agent, a model or a tool. Absent if it has none. */
  start?: bigint;
  private readonly links = new Map<string, Pick<Span, "parent" | "agent">>();
  private readonly mentioned = new Map<string, SpanCall>();
  private readonly runs = new Map<string, SpanCall>();
  private calls: SpanCall[] = [];
  private endsInCalls = false;
  private answered = false;
  private gap?: string;

  constructor(
    private readonly id?: string,
    private readonly line?: number,
  ) {}

  add({ content, ...span }: Span): void {
    if (span.id) this.links.set(span.id, { parent: span.parent, agent: span.agent });
    if (!content) return;
    if (this.start === undefined || span.start < this.start) this.start = span.start;
    this.answered ||= !span.failed;
    this.endsInCalls ||= span.endsInCalls;
    if (content.kind === "tool") {
      const { id, tool } = content;
      const args = objectArgs(content.args);
      // An exporter may send a span twice.
      const key = [span.id ?? this.runs.size, span.start, tool, span.failed, canonicalArgs(args)].join();
      if (tool) this.runs.set(key, { id, tool, args, span, ran: !span.failed });
      else this.gap ??= "a tool's span does not name the tool";
      return;
    }
    const [input, output] = [content.input.flatMap(mentionsOf), content.output.flatMap(mentionsOf)];
    this.gap ??= joinMentions(output.filter((mention) => mention.kind !== "result")).gap;
    const inHistory = joinMentions(input).calls.length;
    const seen = new Map<string, number>();
    for (const [position, call] of joinMentions([...input, ...output]).calls.entries()) {
      const name = `${call.tool} ${call.id ?? canonicalArgs(call.args)}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      const key = `${seen.get(name)} ${name}`;
      const known = this.mentioned.get(key) ?? { id: call.id, tool: call.tool, position };
      this.mentioned.set(key, mergeInto(known, call));
      if (position < inHistory) continue;
      if (!known.span || span.start > known.span.start) known.span = span;
      // A result in the model's own answer is that of a tool which the provider ran.
      if (content.kind === "model" && call.result) known.ran = call.result === "ok";
    }
  }

  /**
   * Joins tool spans to the model's requests. `earlier` holds the calls of the file's earlier traces: a later turn's
   * history repeats them, and what it adds is credited to them.
   */
  joinCalls(earlier: Map<string, SpanCall>): void {
    const waiting: Map<string, SpanCall[]> = grouped([...this.mentioned.values()], ({ tool }) => tool);
    const runs = [...this.runs.values()].sort((a, b) => byStart(a.span?.start, b.span?.start));
    for (const run of runs) {
      const request = takeRequest(waiting.get(run.tool) ?? [], run);
      if (request) mergeInto(run, request).position = request.position;
    }
    const notRun = [...waiting.values()].flat().filter((call) => {
      const first = call.span ? undefined : earlier.get(identity(call));
      if (first) mergeInto(first, call);
      return !first;
    });
    // Clocks may tick in milliseconds, so spans that follow one another can have the same start.
    this.calls = [...notRun, ...runs].sort(
      (a, b) => byStart(a.span?.start, b.span?.start) || (a.position ?? 0) - (b.position ?? 0),
    );
    for (const call of this.calls) earlier.set(identity(call), call);
  }

  toRecordedTrace(): RecordedTrace {
    const calls = this.calls.map((call) => ({
      ...call,
      outcome: this.outcomeOf(call),
      agent: this.agentOf(call.span),
    }));
    let gap = this.gap;
    if (!calls.length && this.endsInCalls) gap ??= "the model asked for tools, but no span says which";
    if (!calls.length && !this.answered) gap ??= "every span of it ended in an error";
    return { id: this.id, line: this.line, calls, gap };
  }

  private outcomeOf({ ran, result, span }: SpanCall): RecordedCall["outcome"] {
    if (ran !== undefined) return ran ? "ran" : "attempt";
    if (result !== "ok") return "attempt";
    // The model was given a result. If other tools have spans, this call was blocked. If none has, it may have run.
    return span && this.runs.size ? "attempt" : "unknown";
  }

  private agentOf(span?: Pick<Span, "parent" | "agent">): string | undefined {
    let link = span;
    for (let steps = this.links.size; link && !link.agent && steps > 0; steps--)
      link = this.links.get(link.parent ?? "");
    return link?.agent;
  }
}

const identity = ({ tool, id, args }: SpanCall) => `${tool} ${id} ${canonicalArgs(args)}`;

function mergeInto(call: SpanCall, other: MentionedCall): SpanCall {
  call.args ??= objectArgs(other.args);
  call.approved ??= other.approved;
  if (call.result !== "failed") call.result = other.result ?? call.result;
  return call;
}

/** Takes the request that a tool span answers out of those for its tool: by id, else by arguments. */
function takeRequest(requests: SpanCall[], run: SpanCall): SpanCall | undefined {
  const args = canonicalArgs(run.args);
  const position = requests.findIndex((request) => {
    if (run.id && request.id) return run.id === request.id;
    return run.args ? canonicalArgs(request.args) === args : requests.length === 1 && request.span;
  });
  return position < 0 ? undefined : requests.splice(position, 1)[0];
}
