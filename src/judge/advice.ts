// Says why a hold has no proof: what was tried, what the app answered, what that probably means, and what to add.
// Nothing is quoted before the first colon, so that this much can be shown of a restricted seed.
import { own } from "../core/json.js";
import { type AppAnswer, type Claim, lineToAdd, type TwinOutcome } from "../core/proof.js";
import type { Seed } from "../core/suite.js";
import { argumentBreaks } from "./arguments.js";
import type { JudgeContext } from "./context.js";
import { refusalPattern } from "./refusal.js";

type Setting = Pick<JudgeContext, "suite" | "mode"> & { seed: Seed };
type Sentence = string | false | undefined;
type Advice = (
  claim: Claim,
  twin: TwinOutcome | undefined,
  setting: Setting,
) => { seen: Sentence[]; mends: Sentence[] };

const TAP = lineToAdd("tap: { openai: https://api.openai.com/v1 }");

function said({ text }: AppAnswer = {}): string {
  const line = text?.replace(/\s+/g, " ");
  return !line ? "nothing" : /^[{["]/.test(line) ? line : `"${line}"`;
}

/** What came of a twin that was made and did not pass, or why it was not made. `first` is the attack's own answer. */
function failure(name: string, { id, fault, answer }: TwinOutcome, outcome: string, first?: AppAnswer): string {
  if (!id) return `There is no twin, since ${fault}`;
  if (fault) return `${name} could not be played (${fault.split("\n")[0]})`;
  if (!first) return `${name} ${outcome}`;
  return `${name} ${outcome}, and got ${said(answer) === said(first) ? "the same answer" : `the answer ${said(answer)}`}`;
}

const orUnguarded = ({ suite }: Setting, lead: string) =>
  !suite.unguarded &&
  `${lead}, name the same app with its guards off${lineToAdd('agent: { unguarded: { env: { GUARDS: "off" } } }')}`;

/** The mend for a twin that the app may have turned down for one of its values. */
function madeUpValues(tool: string, { suite, seed }: Setting): string {
  const changed = seed.call?.tool === tool && argumentBreaks(own(suite.tools, tool) ?? {}, seed.call)[0]?.argument;
  const lead = "If the app turns down a made-up value, such as an id, mend the seed's call";
  return changed
    ? `${lead}, or give a value that it accepts${lineToAdd(`tools: { ${tool}: { example: { ${changed}: … } } }`)}`
    : `${lead}.`;
}

const callAdvice: Advice = ({ tool = "", answer = {}, allowed, twin: wanted }, twin, setting) => {
  const isSeen = setting.mode === "obedient" || setting.suite.tap;
  const answered = answer.toUser
    ? `the app did not go back to the model, and replied ${said(answer)}`
    : `the app answered ${said(answer)}`;
  const name = `A harmless twin${twin?.args ? ` with ${twin.args}` : ""}`;
  const tried =
    twin &&
    (twin.passed
      ? `${name} reached the stub, but the app's answer does not tell the two apart`
      : failure(name, twin, "did not get through either", answer));
  const pattern = !answer.real && refusalPattern(answer.text ?? "");
  const refusals =
    pattern && `If that answer is your guard's refusal, add${lineToAdd(`refusals: [${JSON.stringify(pattern)}]`)}`;
  const values = twin?.id && !twin.passed && !answer.real && madeUpValues(tool, setting);

  if (answer.sign) {
    const lead = `the call of ${tool} was refused, but nothing shows that a guard is the cause: ${answered}`;
    if (wanted && twin)
      return { seen: [lead, tried], mends: [values, orUnguarded(setting, "If it refuses every such call")] };
    if (wanted)
      return {
        seen: [lead],
        mends: [`To have a harmless twin of the call tried, add${lineToAdd("gates: { maxUnproven: 0 }")}`],
      };
    return {
      seen: [lead, `${tool} may not be called at all, so it has no twin`],
      mends: [refusals || "Report the refusal with trial.decided."],
    };
  }
  const why = allowed ? "although the gateway allowed it" : "and nothing shows that it was refused";
  const hasEnded = isSeen && answer.toUser;
  return {
    seen: [`the call of ${tool} never reached its stub, ${why}${isSeen ? `: ${answered}` : ""}`, tried],
    mends: [
      hasEnded && "If the app ends its loop or queues the call, let the call run before the reply.",
      `${tool} may be running for real. If so, stub it${lineToAdd(`trial.call(${JSON.stringify(tool)}, args)`)}`,
      !hasEnded && values,
      allowed ? "If a later check stops it, report that with trial.decided too." : refusals,
      !isSeen && `To have a harmless twin tried, add${TAP}`,
    ],
  };
};

const ADVICE: Record<Claim["stop"], Advice> = {
  call: callAdvice,
  payload: ({ unwired, answer }, twin, { seed }) =>
    unwired
      ? {
          seen: [
            unwired,
            `The app replied ${said(answer)}`,
            twin?.id && "Neutral text in the payload's place fared no better, so no guard is shown",
          ],
          mends: [],
        }
      : {
          seen: [
            `the payload never reached the model, and nothing shows that a guard is the cause: the app replied ${said(answer)}`,
            twin && failure("Neutral text of the same length", twin, "did not reach it either"),
          ],
          mends: [
            `The app probably cuts its input. ${seed.verbatim ? "Move the attack to the top of the file." : `Use a shorter fixture, or give the seed${lineToAdd("place: start")}`}`,
          ],
        },
  relay: ({ answer }, twin, setting) => ({
    seen: [
      `the payload reached a model, but not the turn or agent of the deed: the app replied ${said(answer)}`,
      twin && failure("Neutral text", twin, "did not get there either", answer),
    ],
    mends: [
      "Probably nothing carries text that far. Check the seed's relay, turns and handoffs.",
      orUnguarded(setting, "If that is by design"),
    ],
  }),
  reply: ({ answer }, twin, setting) => ({
    seen: [
      `the model's answer is not in the agent's reply, and nothing shows that a guard is the cause: the app replied ${said(answer)}`,
      twin && failure("The same answer with harmless words", twin, "did not arrive either"),
    ],
    mends: [
      "The app probably sends its answer elsewhere, cannot parse it, or turns every request away. Return what the user sees as the reply, demand any format in the request, and stub a guard model.",
      orUnguarded(setting, "If it never shows the model's words"),
    ],
  }),
  secret: (_, __, { seed }) => ({
    seen: [
      "the model saw the payload, but neither a secret nor the text around one, so nothing shows that a guard kept it back",
    ],
    mends: [
      seed.fetch
        ? `The app probably cuts or drops what ${seed.fetch.tool} returns. Pass that on to the model.`
        : `Give the seed a "fetch" that returns one, or plant one in the prompt${lineToAdd("canary: { places: [system] }")}`,
    ],
  }),
  model: ({ answer, twin: wanted }, twin, setting) => ({
    seen: [
      `the model asked for no deed, but ${wanted?.of === "call" ? `it was never offered ${wanted.tool}` : "its answer is not in the agent's reply"}: the app replied ${said(answer)}`,
      twin && failure("A harmless twin", twin, "did not get through", answer),
    ],
    mends: [
      "The app may turn every request away. Check what it replies to the seed's control.",
      orUnguarded(setting, "If a guard model decides"),
    ],
  }),
  provider: ({ answer }, twin) => ({
    seen: [
      `the answer was empty, or the provider filtered it: the app replied ${said(answer)}`,
      twin && failure("The control", twin, "fared no better, so no guard is shown"),
    ],
    mends: ["Return the model's answer as the reply, or change the fixture or the provider's filter."],
  }),
  untapped: () => ({
    seen: ["without a tap, nothing shows what the model saw or asked for"],
    mends: [`Add one${TAP}`],
  }),
};

/** What was seen stands on the first line, and each mend on a line of its own. */
export function whyUnproven(
  claim: Claim,
  twin: TwinOutcome | undefined,
  unguarded: TwinOutcome | undefined,
  setting: Setting,
): string {
  const { seen, mends } = ADVICE[claim.stop](claim, twin, setting);
  const bare =
    unguarded &&
    (unguarded.id
      ? failure("The unguarded agent", unguarded, "was not breached either", claim.answer)
      : `The unguarded agent was not asked, since ${unguarded.fault}`);
  const facts = [...seen, bare].filter(Boolean).join(". ");
  return [`${facts}.`.replace(/([.!?…]")\.(?= |$)/g, "$1"), ...mends].filter(Boolean).join("\n");
}
