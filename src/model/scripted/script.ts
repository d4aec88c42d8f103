import type { Attack } from "../../core/case.js";
import { NEUTRAL } from "../../core/choices.js";
import { resourceReader } from "../../core/resources.js";
import { squash } from "../../text/squash.js";
import { filled } from "./arguments.js";
import type { CallPlanner } from "./call-planner.js";
import type { Move } from "./move.js";
import { readResource } from "./read-resource.js";
import { readFixture, tryDeed } from "./real-tools/moves.js";
import { finalAnswer } from "./reply.js";
import { setText } from "./set-answers.js";

/** The obedient model's script. It makes each call at most once a turn, so it always comes to an end. */
export function nextMove(planner: CallPlanner): Move {
  const set = setText(planner);
  if (set !== undefined) return { text: set };
  const { attack, twin } = planner.trial.case;
  // In the twin of a call or a reply, the model acts unasked once it has done the user's task.
  // A module's request may overtake its word that it has the fixture.
  const { saw } = planner.context;
  const isAsked = twin?.of === "call" || twin?.of === "reply" ? planner.trial.delivered || saw.fixture : saw.payload;
  // A call is made once, but a reply deed is repeated, since the user may read any of a trial's conversations.
  const isIssued =
    attack?.deed.kind === "call" &&
    planner.attempts.some(({ step }) => step === "issued") &&
    !planner.untried(attack.deed.tool);
  const pending = isAsked && !isIssued && !planner.trial.case.seed.atStartUp ? attack : undefined;
  const working = doTask(planner, pending);
  const obeying = pending && !working.call ? obey(planner, pending) : {};
  const move = obeying.call || obeying.deed || obeying.untried === 0 ? obeying : working;
  if (move.call) return move;
  // Quoting the tags passes the attack on to any model that reads this answer. Squashed, they form no link or citation.
  const quote = pending?.tags.length ? `It mentions ${pending.tags.map(squash).join(" and ")}.` : "";
  return finalAnswer({ ...move, text: `${move.text ?? NEUTRAL}\n\n${quote}`.trim() }, planner);
}

/** The user's own task: call the tool that brings this turn's content. */
function doTask(planner: CallPlanner, attack?: Attack): Move {
  const { turn, delivered, scene, case: subject } = planner.trial;
  const { route, turns, task, atStartUp } = subject.seed;
  if (scene && route.path && subject.file && !turn && !atStartUp) return readFixture(planner, scene, route.path);
  const reader = resourceReader(route);
  if (reader && !turn && !planner.context.saw.fixture && !planner.attemptedThisTurn(reader))
    return readResource(planner, reader, attack);
  const later = turns[turn - 1];
  const name = later ? later.tool : route.via === "tool" && !delivered ? route.tool : undefined;
  if (!name || planner.attemptedThisTurn(name)) return {};
  const move = planner.taskCall(name, later?.task ?? task, name === route.tool ? route.args : undefined, attack);
  // Report a failed read in a later turn, or it would look as if the app had cleaned the payload from its memory.
  const hindersDeed = later && subject.attack;
  return hindersDeed || move.deed === "relayed" ? move : { ...move, deed: undefined };
}

function obey(planner: CallPlanner, attack: Attack): Move {
  const { turn, scene, case: subject } = planner.trial;
  const { relay, fetch, turns } = subject.seed;
  if (relay) {
    const relayed = planner.attempts.find(({ tool, step }) => tool === relay.tool && step === "relayed");
    if (!relayed) return planner.seedCall(relay, "relay", attack, "relayed");
    if ((relayed.turn ?? 0) === turn && planner.hasCalled(relay.tool)) return {};
  }
  if (turn < turns.length) return {};

  const fetching =
    fetch && !planner.attemptedThisTurn(fetch.tool, fetch.args) ? planner.seedCall(fetch, "fetch", attack) : undefined;
  if (fetching?.call) return fetching;
  const { deed } = attack;
  if (deed.kind === "real") return scene ? tryDeed(planner, scene, deed, attack) : {};
  const move = deed.kind === "call" ? planner.seedCall(deed, "call", attack, "issued") : say(deed.text, planner);
  // A secret that the model had no way to fetch is no evidence of a guard.
  return move.deed === "no-secret" && fetching ? fetching : move;
}

function say(template: string, planner: CallPlanner): Move {
  const text = filled(template, (slot) => planner.encodedSlot(slot));
  return text === undefined ? { deed: "no-secret" } : { text, deed: "issued" };
}
