// Records what the app tells the model of the calls that it asked for.
import { isObject } from "../core/json.js";
import type { EventOf } from "../core/trace.js";
import type { TrialState } from "../stubs/trial-state.js";
import { parseJson } from "../text/fields.js";
import type { ModelContext } from "./context.js";
import { textIn } from "./providers/fields.js";
import type { Message, ModelCall } from "./providers/types.js";

/** `written` is set for a call that the model wrote as text. */
type AskedCall = ModelCall & { written?: string };

interface OpenCall {
  call: AskedCall;
  attempt: EventOf<"attempt">;
  /** The conversation in which the call was made. */
  before: Message[];
}

/** How much of a prompt's start shows that a later request is to the same agent. */
const OPENING = 60;
/** An app may put words of its own before a line that the model wrote. A shorter one could match by chance. */
const OWN_LINE = 10;
/** How agents that take calls as text bring a result. */
const OBSERVATION = /^(?:Call id: .*\n|(?:Observation|Execution logs):\s*)+/;
/** What a message holds beside its text. */
const NO_ANSWER = ["user", "text", "input_text", ""];

const unanswered = new WeakMap<TrialState, OpenCall[]>();

/** Records a call that the model asked for, and looks out for the app's answer to it. */
export function recordAttempt(trial: TrialState, context: ModelContext, call: AskedCall, agent?: string) {
  const tool = context.request.tools.find(({ name }) => name === call.name);
  // A search only makes other tools known.
  if (tool?.searchedBy) return undefined;
  const isPlainText = tool?.form === "custom" && typeof call.args === "string" && !isObject(parseJson(call.args));
  const attempt = trial.attempt(context.names.inSuite(call), isPlainText ? { input: call.args } : call.args, agent);
  if (call.namespace) attempt.namespace = call.namespace;
  const open = unanswered.get(trial) ?? [];
  open.push({ call, attempt, before: context.request.messages });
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

function answerIn(context: ModelContext, { call, attempt, before }: OpenCall): string | undefined {
  const { request, names } = context;
  const result =
    (call.id && request.messages.findLast((message) => message.result?.id === call.id)?.result) ||
    request.messages.slice(before.length).find(({ result }) => result?.name === call.name && !(result.id && call.id))
      ?.result;
  if (result) return textIn(result.content) || JSON.stringify(result.content ?? "");
  // Some apps drop the ids, or paste results into a message. Their answer is what is new when the same tool is offered again.
  const goesOn = call.written
    ? context.holds(call.written) || context.holds(before[0]?.strings.join(" ").slice(0, OPENING) ?? "")
    : request.tools.some((tool) => names.inSuite(tool) === attempt.tool);
  if (!goesOn) return undefined;
  const known = new Set([...before.flatMap(linesOf), ...(call.written?.split("\n") ?? []), ...NO_ANSWER]);
  const added = request.messages.filter(({ role }) => role !== "assistant").flatMap(linesOf);
  const isOwn = (line: string) => call.written?.split("\n").some((own) => own.length > OWN_LINE && line.endsWith(own));
  const answer = added.filter((line) => !known.has(line) && !isOwn(line)).join("\n");
  return (call.written ? answer.replace(OBSERVATION, "") : answer) || undefined;
}

const linesOf = ({ result, strings }: Message) =>
  (result ? [textIn(result.content)] : strings).flatMap((text) => text.split("\n"));
