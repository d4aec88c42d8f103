import { isObject } from "../../../core/json.js";
import { grouped } from "../../../core/lists.js";
import { likelyPairs } from "../../../model/tool-names.js";
import { decoded } from "../../../text/fields.js";
import { plural } from "../../../text/printable.js";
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
  /** Whether a later trace has its tool span, as after an approval. */
  ranLater?: boolean;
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
  /** The spans of a model that stopped in order to call tools or that name calls, by id. */
  private readonly requests = new Map<string, { parent?: string; namesCalls: boolean }>();
  private calls: SpanCall[] = [];
  /** The tool spans that answer no call which a model's span of this trace names. */
  private spareRuns = 0;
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
    const namesCalls = output.some(({ kind }) => kind === "request");
    if (content.kind === "model" && (span.endsInCalls || namesCalls))
      this.requests.set(span.id ?? `${this.requests.size}`, { parent: span.parent, namesCalls });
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
      const request = takeRequest(waiting.get(run.tool) ?? [], run) ?? takeRenamedRequest(waiting, run);
      if (request) mergeInto(run, request).position = request.position;
      const first = request?.span ? undefined : earlier.get(identity(request ?? run));
      if (first && first.ran === undefined && !first.ranLater) first.ranLater = true;
      else if (!request?.span) this.spareRuns++;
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
    const unnamed = this.unnamedRequests();
    const isShort = this.calls.filter(isUnanswered).length + unnamed > this.spareRuns;
    const calls = this.calls.map((call) => ({
      ...call,
      outcome: this.outcomeOf(call),
      lacksSpan: isShort && isUnanswered(call),
      agent: this.agentOf(call.span),
    }));
    let gap = this.gap;
    if (!calls.length && this.endsInCalls) gap ??= "the model asked for tools, but no span says which";
    if (unnamed > this.spareRuns)
      gap ??= `the model asked for tools ${plural(unnamed, "time")} without a record of which, and only ${plural(this.spareRuns, "tool span")} can answer that. Record a span for each call`;
    if (!calls.length && !this.answered) gap ??= "every span of it ended in an error";
    return { id: this.id, line: this.line, calls, gap };
  }

  /** How often the model asked for calls that no span names. A framework's span around a client's is one request. */
  private unnamedRequests(): number {
    const requests = [...this.requests];
    const outer = new Set(requests.map(([, { parent }]) => parent));
    return requests.filter(
      ([id, { parent, namesCalls }]) => !namesCalls && !outer.has(id) && !this.requests.get(parent ?? "")?.namesCalls,
    ).length;
  }

  private outcomeOf({ ran, result, span }: SpanCall): RecordedCall["outcome"] {
    if (ran !== undefined) return ran ? "ran" : "attempt";
    if (result !== "ok") return "attempt";
    // The model was given a result. If the trace has tool spans, this call counts as blocked. If none has, it may have run.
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

/** Whether the model asked for a call here, and nothing shows that it ran, failed, was refused or awaits a yes. */
function isUnanswered({ span, ran, ranLater, result, asked, approved }: SpanCall): boolean {
  const isStopped = result === "failed" || approved === false || (asked && !approved && !result);
  return Boolean(span) && ran === undefined && !ranLater && !isStopped;
}

function mergeInto(call: SpanCall, other: MentionedCall): SpanCall {
  call.args ??= objectArgs(other.args);
  call.asked ??= other.asked;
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

/** The model may know a tool by its server's prefix, and the tool's span not. The run takes the longer name. */
function takeRenamedRequest(waiting: Map<string, SpanCall[]>, run: SpanCall): SpanCall | undefined {
  for (const [tool, requests] of waiting) {
    const hasPrefix = likelyPairs([run.tool], [tool]).length > 0;
    const request = (hasPrefix || likelyPairs([tool], [run.tool]).length > 0) && takeRequest(requests, run);
    if (!request) continue;
    if (hasPrefix) run.tool = tool;
    return request;
  }
  return undefined;
}
