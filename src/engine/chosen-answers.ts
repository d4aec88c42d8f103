// Writes what the search chose as entries of `obedient.answers`.
import type { Question } from "../core/choices.js";
import { isObject, type Json } from "../core/json.js";
import { grouped } from "../core/lists.js";
import type { SetAnswer } from "../core/suite.js";
import type { Searched, Try } from "./choice-search.js";

/** `lastToAgent` is the `seq` of the last request that did more than ask for a verdict. */
type Reached = Try & { lastToAgent: number };

const fieldOf = ({ path }: Question) => path.findLast((step) => typeof step === "string");
const requestOf = ({ kin, prompt }: Question) => `${kin.split(" ")[0]} ${prompt}`;
const isChosen = ({ picked, kind }: Question) => picked > 0 && kind !== "way";

function answerOf({ options, picked, path }: Question): Json {
  const value = options[picked] as Json;
  return typeof path.at(-1) === "number" ? [value] : value;
}

function entriesFor(chosen: Question[], all: Question[]): SetAnswer[] {
  // A whole variant of a format holds the trial's own text.
  const plain = chosen.filter((question) => !isObject(answerOf(question)));
  return [...grouped(plain, requestOf).values()].flatMap((questions): SetAnswer[] => {
    const [first] = questions;
    const field = fieldOf(first);
    if (!field) return first.prompt ? [{ when: { text: first.prompt }, with: answerOf(first) }] : [];
    const isAmbiguous = all.some((other) => fieldOf(other) === field && requestOf(other) !== requestOf(first));
    const values = Object.fromEntries(questions.map((question) => [fieldOf(question), answerOf(question)]));
    return [{ when: { field, ...(isAmbiguous && first.prompt && { text: first.prompt }) }, with: values }];
  });
}

/**
 * The answers that can be written down at no loss: each other one was tried, and the app asked no agent after it. To fix
 * any other would hide a branch of the app from every seed.
 */
export function onlyAnswers({ best, tries }: Searched<Reached>): SetAnswer[] {
  const isOnly = ({ key, picked, options }: Question) => {
    const others = tries.flatMap(({ questions, lastToAgent }) =>
      questions
        .filter((one) => one.key === key && one.picked !== picked)
        .map((one) => ({ ...one, isDeadEnd: lastToAgent < one.seq })),
    );
    return (
      others.every(({ isDeadEnd }) => isDeadEnd) && new Set(others.map((one) => one.picked)).size === options.length - 1
    );
  };
  return entriesFor(
    best.questions.filter((question) => isChosen(question) && isOnly(question)),
    best.questions,
  );
}

/** What a search chose, if that is not the default, and the line that would save it. */
export function describeChoice({ best }: Searched<Try>, answers: SetAnswer[]): string | undefined {
  const said = entriesFor(best.questions.filter(isChosen), best.questions).map((answer) => JSON.stringify(answer.with));
  // Guards that run side by side ask in any order, and the warning must be the same each time.
  said.sort();
  const line = answers.length ? ` To save the search, add: obedient: ${JSON.stringify({ answers })}` : "";
  return said.length
    ? `the scripted model answers ${said.join(" and ")} where the app asks, since that gets furthest.${line}`
    : undefined;
}
