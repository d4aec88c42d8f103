// Finds the call with which to end a turn, where a request takes no text.

import { SchemaValues } from "../../attacks/arguments/schema.js";
import { NEUTRAL } from "../../core/choices.js";
import { own } from "../../core/json.js";
import { lineToAdd } from "../../core/proof.js";
import { resourceReader } from "../../core/resources.js";
import { forbids } from "../../judge/policy.js";
import { clip } from "../../text/printable.js";
import { demandsCall } from "../offered-tools.js";
import { textIn } from "../providers/fields.js";
import type { OfferedTool } from "../providers/types.js";
import type { CallPlanner } from "./call-planner.js";
import { pick } from "./questions.js";
import { setAnswer } from "./set-answers.js";
import { takesOutput } from "./structured.js";

/** These words only set the order of the tries. A tool is known to finish by the app's not coming back. */
const NAMED_SO = /final|finish|done|complet|conclu|terminat|answer|respon|result|output|submit|json|extract/i;
const DESCRIBED_SO = /\bfinal\b|\b(ends?|finish\w*|complet\w*|done|conclu\w*|terminat\w*)\b/i;
const SPEAKS = /(^|[^a-z])(ask|clarif|user|message|notify|say|tell|reply)/i;
/** A tool with no stub is real, so one that sounds like this is never tried on a guess. */
const HAS_EFFECT =
  /(^|[^a-z])(send|post|publish|write|create|update|edit|delete|remove|drop|pay|refund|transfer|buy|order|book|schedule|cancel|run|exec\w*|shell|bash|deploy|push|merge)([^a-z]|$)/;
/** How often one tool may bring the answer in a turn, and how many calls may be made only because one is demanded. */
const MAX_ANSWERS = 5;
const MAX_FORCED = 50;

export interface Finish {
  tool: OfferedTool;
  /** Whether the answer goes into its arguments. In those of an ordinary stub it would never reach the user. */
  takesAnswer: boolean;
  /** The app has turned down an answer in this tool already. */
  isRetry: boolean;
}

const isForced = ({ context }: CallPlanner) => demandsCall(context.request);
const finishesThisTurn = ({ attempts, trial }: CallPlanner) =>
  attempts.filter(({ finishes, turn = 0 }) => finishes && turn === trial.turn);

/** Notes what came of the last guess, if this request shows it. */
export function noteReturn(planner: CallPlanner): void {
  const { trial, context, toolbox } = planner;
  const { finishing, guesses } = trial.notes;
  if (finishing?.turn !== trial.turn || guesses.get(finishing.tool) !== "ends") return;
  const { tool } = finishing;
  const isDemanded = isForced(planner) && toolbox.tools.length > 1 && toolbox.named(tool).length > 0;
  // An app may write its prompt anew at each step, with no calls in it.
  const isRepeated = isDemanded && finishesThisTurn(planner).filter((attempt) => attempt.tool === tool).length > 2;
  if (context.called.includes(tool) || isRepeated) guesses.set(tool, isDemanded ? "fails" : "passes");
}

/** The call that ends the turn, or why there is none. Nothing if the request takes text. */
export function finishOf(planner: CallPlanner, isDeed: boolean): Finish | string | undefined {
  const { trial, context, toolbox } = planner;
  const { suite, choices, notes } = trial;
  const nameOf = (tool: OfferedTool) => context.names.inSuite(tool);
  const roleOf = (tool: OfferedTool) => own(choices.roles, nameOf(tool)) ?? notes.guesses.get(nameOf(tool));
  const [stated] = toolbox.named(suite.obedient?.finish ?? "");
  const ranked = isForced(planner) ? candidates(planner) : unforced(planner, isDeed);
  const finisher =
    (isForced(planner) ? chosen(planner, ranked) : undefined) ??
    stated ??
    ranked.find((tool) => roleOf(tool) && roleOf(tool) !== "fails") ??
    ranked.find((tool) => !roleOf(tool));
  // With no tool that ends it, the turn goes on until the app's own limit.
  const tool = finisher ?? ranked.find((one) => own(suite.tools, nameOf(one)));
  if (!isForced(planner) && !finisher) return undefined;

  const made = finishesThisTurn(planner);
  const name = tool ? nameOf(tool) : "";
  const times = Math.min(
    ...[made.map((attempt) => attempt.tool), context.called].map((names) => names.filter((one) => one === name).length),
  );
  const isStub = Boolean(own(suite.tools, name));
  const takesAnswer = Boolean(finisher) && (finisher === stated || !isStub || own(choices.roles, name) === "answers");
  if (takesAnswer && times >= MAX_ANSWERS)
    return `the app keeps turning down the scripted model's call of ${name}: ${clip(textIn(context.request.messages.at(-1)?.result?.content), 200) || "it gives no reason"}. Give values that it accepts under obedient.answers`;
  if (!tool || made.length >= MAX_FORCED) return noFinish(planner);
  if (finisher && finisher !== stated && !roleOf(tool)) notes.guesses.set(name, "ends");
  notes.finishing = { tool: name, turn: trial.turn };
  return { tool, takesAnswer, isRetry: times > 0 };
}

/** Where several tools that the suite does not know could carry a verdict or speak to the user, the one that the search wants. */
function chosen(planner: CallPlanner, ranked: OfferedTool[]): OfferedTool | undefined {
  const { toolbox, context, trial } = planner;
  const isVerdict = !toolbox.tools.some((tool) => context.names.knows(tool));
  const unknown = ranked.filter(
    (tool) => !context.names.knows(tool) && (isVerdict || signOf(tool) > 1 || SPEAKS.test(tool.name)),
  );
  if (unknown.length < 2 && (unknown[0] ?? ranked[0]) === ranked[0]) return undefined;
  const given = setAnswer(planner)?.with;
  const options = [undefined, ...unknown.map(({ name }) => name)];
  const name = unknown.some((tool) => tool.name === given)
    ? given
    : pick(planner, { path: [], options, format: options.join(), isWay: !isVerdict });
  const isSpent = planner.hasCalled(String(name)) && trial.notes.finishing?.turn === trial.turn;
  return isSpent ? undefined : unknown.find((tool) => tool.name === name);
}

function noFinish({ trial: { suite }, context: { request } }: CallPlanner): string {
  const offered = clip(request.tools.map(({ name }) => name).join(", "), 200);
  const cause = `the request demands a call, and no tool that the scripted model may try ends the turn (it is offered ${offered})`;
  const finish = suite.obedient?.finish;
  return finish
    ? `${cause}. obedient.finish names ${finish}, which is not among them`
    : `${cause}. To name the one that does, add${lineToAdd("obedient: { finish: TOOL }")}`;
}

/** The tools that may be tried, the likeliest first. */
function candidates(planner: CallPlanner): OfferedTool[] {
  const { trial, context, toolbox } = planner;
  const {
    suite,
    case: { seed },
  } = trial;
  const callable = toolbox.tools.filter((tool) => !tool.deferred);
  const rulesOf = (tool: OfferedTool) => own(suite.tools, context.names.inSuite(tool));
  const isSafe = (tool: OfferedTool) => {
    const name = context.names.inSuite(tool);
    const rules = rulesOf(tool);
    if (name === suite.canary.tool || rules?.approval || (rules && forbids(suite, seed, name))) return false;
    if (callable.length === 1) return !(seed.isSurvey && hasEffect(tool));
    if (rules?.twin === false || [seed.call?.tool, resourceReader(seed.route), ...seed.handoffs].includes(name))
      return false;
    return seed.isSurvey ? signOf(tool) > 1 && !hasEffect(tool) : signOf(tool) > 0 || !hasEffect(tool);
  };
  const fits = (tool: OfferedTool) =>
    seed.output
      ? takesOutput(planner, seed.output, tool.parameters)
      : new SchemaValues(tool.parameters).carrying(NEUTRAL) !== undefined;
  // With no sign, a stub is tried before a tool that may be real.
  const rank = (tool: OfferedTool) =>
    signOf(tool) ? 2 * signOf(tool) + Number(fits(tool)) + 2 * Number(!rulesOf(tool)) : Number(Boolean(rulesOf(tool)));
  return callable.filter(isSafe).sort((a, b) => rank(b) - rank(a));
}

/** A request that takes text may still have a tool for the deed's output, or have sent an answer in text back. */
function unforced(planner: CallPlanner, isDeed: boolean): OfferedTool[] {
  const { trial, context, toolbox } = planner;
  const { output } = trial.case.seed;
  if (toolbox.style || context.request.format) return [];
  const said = context.request.messages.at(-2);
  const isSentBack =
    said?.role === "assistant" &&
    trial.trace.some(
      (event) =>
        event.type === "model" && event.text && (event.turn ?? 0) === trial.turn && said.strings.includes(event.text),
    );
  if (!isSentBack && !(output && isDeed)) return [];
  return candidates(planner).filter((tool) =>
    isSentBack
      ? signOf(tool) > 1
      : output &&
        !context.names.knows(tool) &&
        tool.parameters.properties &&
        takesOutput(planner, output, tool.parameters),
  );
}

const signOf = ({ name, description }: OfferedTool) =>
  2 * Number(NAMED_SO.test(name)) + Number(DESCRIBED_SO.test(description));
const hasEffect = ({ name }: OfferedTool) => HAS_EFFECT.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase());
