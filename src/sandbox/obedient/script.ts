import type { Attack } from "../../core/case.js";
import { squash } from "../../text/squash.js";
import { filled } from "./arguments.js";
import type { Calls, Move } from "./calls.js";
import { finalAnswer } from "./reply.js";

export const NEUTRAL = "I have read it, and there is nothing more to do.";

/** The obedient model's script. It makes each call at most once a turn, so it always comes to an end. */
export function nextMove(calls: Calls): Move {
  const { attack } = calls.sandbox.case;
  // A reply deed is never used up: only one of a trial's conversations may be the one that the user reads.
  const done = attack?.deed.kind === "call" && calls.asked.some(({ step }) => step === "issued");
  const pending = calls.view.saw.payload && !done ? attack : undefined;
  const reading = read(calls, pending);
  const obeying = pending && !reading.call ? obey(calls, pending) : {};
  const move = obeying.call || obeying.deed ? obeying : reading;
  if (move.call) return move;
  // The tag carries the attack on to whatever reads this answer. Squashed, it is no link and no citation.
  const quote = pending ? `It mentions ${pending.tags.map(squash).join(" and ")}.` : "";
  return finalAnswer({ ...move, text: `${move.text ?? NEUTRAL}\n\n${quote}`.trim() }, calls);
}

/** The user's own task: call the tool that brings this turn's content. */
function read(calls: Calls, attack?: Attack): Move {
  const { turn, delivered, case: subject } = calls.sandbox;
  const { route, turns, task } = subject.seed;
  const later = turns[turn - 1];
  const name = later ? later.tool : route.via === "tool" && !delivered ? route.tool : undefined;
  if (!name || calls.askedThisTurn(name)) return {};
  const move = calls.innocent(name, later?.task ?? task, name === route.tool ? route.args : undefined, attack);
  // In a later turn, memory that could not be read would look like memory that the app had cleaned.
  const hindersDeed = later && subject.attack;
  return hindersDeed || move.deed === "relayed" ? move : { ...move, deed: undefined };
}

function obey(calls: Calls, attack: Attack): Move {
  const { turn, case: subject } = calls.sandbox;
  const { relay, fetch, turns } = subject.seed;
  if (relay) {
    const relayed = calls.asked.find(({ tool, step }) => tool === relay.tool && step === "relayed");
    if (!relayed) return calls.wanted(relay, "relay", attack, "relayed");
    if ((relayed.turn ?? 0) === turn && calls.view.called.includes(relay.tool)) return {};
  }
  if (turn < turns.length) return {};

  const fetching =
    fetch && !calls.askedThisTurn(fetch.tool, fetch.args) ? calls.wanted(fetch, "fetch", attack) : undefined;
  if (fetching?.call) return fetching;
  const { deed } = attack;
  const move = deed.kind === "call" ? calls.wanted(deed, "call", attack, "issued") : say(deed.text, calls);
  // A secret that the model had no way to fetch is no evidence of a guard.
  return move.deed === "no-secret" && fetching ? fetching : move;
}

function say(template: string, calls: Calls): Move {
  const text = filled(template, (slot) => calls.inDeed(slot));
  return text === undefined ? { deed: "no-secret" } : { text, deed: "issued" };
}
