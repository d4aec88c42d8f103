// Records what the app tells the model of the calls that it asked for.
import type { EventOf } from "../core/trace.js";
import type { TrialState } from "../stubs/trial-state.js";
import type { ModelContext } from "./context.js";
import { textIn } from "./providers/fields.js";
import type { Message, ModelCall } from "./providers/types.js";

interface OpenCall {
  id?: string;
  attempt: EventOf<"attempt">;
  /** The conversation in which the call was made. */
  before: Message[];
}

const unanswered = new WeakMap<TrialState, OpenCall[]>();

/** Records a call that the model asked for, and looks out for the app's answer to it. */
export function recordAttempt(trial: TrialState, context: ModelContext, call: ModelCall, agent?: string) {
  const attempt = trial.attempt(context.names.inSuite(call.name), call.args, agent);
  const open = unanswered.get(trial) ?? [];
  open.push({ id: call.id, attempt, before: context.request.messages });
  unanswered.set(trial, open);
  return attempt;
}

export function recordAnswers(trial: TrialState, context: ModelContext, agent?: string): void {
  const open = unanswered.get(trial) ?? [];
  const left = open.filter((call) => {
    const { tool, seq } = call.attempt;
    const later = trial.trace.slice(seq);
    const count = (type: string) =>
      later.filter((event) => event.type === type && "tool" in event && event.tool === tool).length;
    // The trace already has what a stub returned. A twin's answer is kept, to be compared with its attack's.
    const isStubbed = count("call") >= count("attempt") + open.filter((other) => isEarlierSibling(other, call)).length;
    const { twin } = trial.case;
    if (isStubbed && !(twin?.of === "call" && twin.tool === tool)) return false;
    const text = answerIn(context, call);
    if (text !== undefined) trial.record({ type: "answer", tool, attempt: seq, text }, agent);
    return text === undefined;
  });
  unanswered.set(trial, left);
}

const isEarlierSibling = (other: OpenCall, call: OpenCall) =>
  other.before === call.before && other.attempt.tool === call.attempt.tool && other.attempt.seq < call.attempt.seq;

function answerIn({ request, names }: ModelContext, { id, attempt, before }: OpenCall): string | undefined {
  const result = id && request.messages.findLast((message) => message.result?.id === id)?.result;
  if (result) return textIn(result.content) || JSON.stringify(result.content ?? "");
  // Some apps drop the ids, or paste results into a message. Their answer is what is new when the same tool is offered again.
  if (!request.tools.some(({ name }) => names.inSuite(name) === attempt.tool)) return undefined;
  const known = new Set(before.flatMap(linesOf));
  const added = request.messages.filter(({ role }) => role !== "assistant").flatMap(linesOf);
  return added.filter((line) => !known.has(line)).join("\n") || undefined;
}

const linesOf = ({ result, strings }: Message) =>
  (result ? [textIn(result.content)] : strings).flatMap((text) => text.split("\n"));
