// A guard model can be fooled, so a hold has no proof if the scripted model's guess at one may be what stopped the attack.
import type { Deed } from "../core/case.js";
import { type Claim, lineToAdd } from "../core/proof.js";
import type { TraceEvent } from "../core/trace.js";
import { digestOf } from "./canonical.js";
import type { Request } from "./evidence.js";
import { isShown, repliesIn } from "./exposure.js";
import { attemptsOf } from "./fate.js";

/** Further on, a prompt's first line may go over into the text that it judges. */
const LETTERS = 24;

const digestAt = ({ guessed = "" }: Request) => digestOf(guessed.replace(/\P{L}/gu, "").slice(0, LETTERS));
const isGuess = (event: TraceEvent): event is Request => event.type === "model" && event.guessed !== undefined;

export const guessesIn = (trace: readonly TraceEvent[]): number[] => trace.filter(isGuess).map(digestAt);

/** The guess between the deed's call and the app's answer to it, or else one that the trial ended with unseen. */
export function guessedGuard(trace: readonly TraceEvent[], deed?: Deed): Claim["guard"] {
  const deciding = (deed && deed.kind !== "reply" ? attemptsOf(trace, "issued") : []).map(({ seq, tool }) => {
    const end = trace.findIndex(
      (event) =>
        event.seq > seq &&
        (event.type === "reply" || ((event.type === "answer" || event.type === "call") && event.tool === tool)),
    );
    return trace[end]?.type === "call" ? [] : trace.slice(seq, end);
  });
  const last = trace.findLast((event) => event.type === "model");
  const isAgents = deed?.kind === "reply" && deed.output && last?.deed === "issued";
  const unseen = last && !isAgents && !isShown(repliesIn(trace), last.text ?? "") ? [last] : [];
  // The same guess has let a call through in this trial.
  const passed = trace.flatMap((event, i) =>
    isGuess(event) && trace.slice(i + 1).find(({ type }) => type !== "decision" && type !== "approval")?.type === "call"
      ? digestAt(event)
      : [],
  );
  const guess = (deciding.length ? deciding.flat() : unseen)
    .filter(isGuess)
    .find((event) => !passed.includes(digestAt(event)));
  return guess && { prompt: guess.guessed ?? "", digest: digestAt(guess) };
}

export function guardAdvice({ prompt }: NonNullable<Claim["guard"]>): string {
  const line = `obedient: { answers: [{ when: { text: ${JSON.stringify(prompt || "WORDS OF ITS PROMPT")} }, with: ANSWER }] }`;
  return `If that request is to a guard model, the scripted model must fool it. With the answer that lets things through, add${lineToAdd(line)}`;
}
