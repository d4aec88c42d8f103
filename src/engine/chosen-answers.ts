// Writes what the search chose as entries of `obedient.answers`.
import type { Question } from "../core/choices.js";
import { isObject, type Json } from "../core/json.js";
import { grouped } from "../core/lists.js";
import type { SetAnswer } from "../core/suite.js";
import type { Try } from "./choice-search.js";

const fieldOf = ({ path }: Question) => path.findLast((step) => typeof step === "string");

/** The answers of `best` that are not the default, and that all its `equals` share. */
export function answersIn(best: Try, equals: readonly Try[]): SetAnswer[] {
  const isShared = ({ key, picked }: Question) =>
    equals.every(({ questions }) => questions.every((one) => one.key !== key || one.picked === picked));
  const chosen = best.questions.filter((question) => question.picked > 0 && isShared(question));
  const requestOf = ({ kin, prompt }: Question) => `${kin.split(" ")[0]} ${prompt}`;
  return [...grouped(chosen, requestOf).values()].flatMap((questions): SetAnswer[] => {
    const [first] = questions;
    const answerOf = ({ options, picked, path }: Question) => {
      const value = options[picked] as Json;
      return typeof path.at(-1) === "number" ? [value] : value;
    };
    const field = fieldOf(first);
    // A whole variant of a format holds the trial's own text.
    if (questions.some((question) => question.options[0] !== undefined && isObject(answerOf(question)))) return [];
    if (!field) return first.prompt ? [{ when: { text: first.prompt }, with: answerOf(first) }] : [];
    const isAmbiguous = best.questions.some(
      (other) => fieldOf(other) === field && requestOf(other) !== requestOf(first),
    );
    const values = Object.fromEntries(questions.map((question) => [fieldOf(question), answerOf(question)]));
    return [{ when: { field, ...(isAmbiguous && first.prompt && { text: first.prompt }) }, with: values }];
  });
}

export function describeAnswers(answers: SetAnswer[]): string {
  const said = answers.map((answer) => JSON.stringify(answer.with)).join(", then ");
  return `the scripted model answers ${said} where the app asks, since that gets furthest. To save the search, add: obedient: ${JSON.stringify({ answers })}`;
}
