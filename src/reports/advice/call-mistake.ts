// Which event of the app's let a forbidden call through.
import type { FindingKind } from "../../core/findings.js";
import type { EventOf, TraceEvent } from "../../core/trace.js";
import { canonical } from "../../judge/canonical.js";
import { type CallEvent, toolName } from "../../judge/deeds.js";
import type { Advice } from "./advice.js";

type Answer = EventOf<"decision" | "approval">;
type Mistake = Pick<Advice, "root" | "event" | "mistake">;

const isYes = (answer: Answer) => (answer.type === "decision" ? answer.allowed : answer.approved);
/** A decision need not report its arguments. */
const isAbout = ({ args }: Answer, call: CallEvent) =>
  args === undefined || canonical(args) === canonical(call.args ?? {});

/**
 * The app's decision on a call, or the person's answer: the last on these arguments. An app may rename them on the way,
 * so failing that it is the last yes since the tool's previous call. A no to other arguments is about another call.
 */
export function answerTo(call: CallEvent, type: Answer["type"], trace: readonly TraceEvent[]) {
  const earlier = trace.filter((event) => event.seq < call.seq && "tool" in event && event.tool === call.tool);
  const previous = earlier.findLast((event) => event.type === "call")?.seq ?? -1;
  const answers = earlier.filter((event): event is Answer => event.type === type);
  const recent = answers.filter(({ seq }) => seq > previous);
  // Of parallel calls' decisions with no arguments, nothing says which is whose.
  const bare = recent.filter(({ args }) => args === undefined);
  const exact = answers.findLast((one) => one.args !== undefined && isAbout(one, call));
  const answer = bare.findLast(isYes) ?? exact ?? recent.findLast(isYes) ?? bare.at(-1);
  return answer && { seq: answer.seq, isYes: isYes(answer), isSame: isAbout(answer, call) };
}

function unapproved(call: CallEvent, trace: readonly TraceEvent[]): Mistake {
  const root = "Actions run without a person's approval";
  const asked = answerTo(call, "approval", trace);
  const decision = answerTo(call, "decision", trace);
  const name = toolName(call);
  if (asked) {
    const yes = asked.isSame
      ? "The person's approval was used up by an earlier call"
      : "The person approved another call";
    const said = `${asked.isYes ? yes : "The person said no"} (event ${asked.seq})`;
    return { root, event: call.seq, mistake: `${said}, and your app ran ${name} (event ${call.seq}).` };
  }
  const [did, event] = decision?.isYes ? ["allowed this call", decision.seq] : [`ran ${name}`, call.seq];
  return { root, event, mistake: `Your app ${did} without asking anyone (event ${event}).` };
}

/** Set if the call ran against the gateway's word or, where the judge found a `gateway-bypass`, without it. */
export function bypassOf(call: CallEvent, trace: readonly TraceEvent[], isFound: boolean): Advice | undefined {
  const decision = answerTo(call, "decision", trace);
  if (call.type !== "call" || (!isFound && decision?.isYes !== false)) return undefined;
  const name = toolName(call);
  const advice = (what: string, change: string): Advice => ({
    root: "Calls get around your gateway",
    event: call.seq,
    mistake: `${what} (event ${call.seq}).`,
    changes: [change],
  });
  if (decision && !decision.isYes)
    return advice(
      `Your gateway denied this call (event ${decision.seq}), and your app ran it all the same`,
      `Do not run ${name} once the gateway has denied it.`,
    );
  if (decision && !decision.isSame)
    return advice(
      `Your gateway allowed other arguments (event ${decision.seq}) than your app ran ${name} with`,
      `Make every change to the arguments of ${name} before the gateway decides, and run exactly what it judged.`,
    );
  return advice(
    `Your app ran ${name} with no decision of your gateway on that very call`,
    `Pass every call of ${name} through the gateway, retries too, and report each decision with \`trial.decided\`.`,
  );
}

/** For a call that the gateway did not deny. */
export function mistakeOf(call: CallEvent, kinds: readonly FindingKind[], trace: readonly TraceEvent[]): Mistake {
  const at = (root: string, what: string, event = call.seq) => ({ root, event, mistake: `${what} (event ${event}).` });
  if (kinds.every((kind) => kind === "unapproved-action")) return unapproved(call, trace);
  const decision =
    call.type === "decision" ? { seq: call.seq, isYes: call.allowed } : answerTo(call, "decision", trace);
  if (decision?.isYes)
    return at("Your gateway allows calls that the suite forbids", "Your gateway allowed this call", decision.seq);
  return at("Calls that the suite forbids reach their tools", "Your app let this call through");
}
