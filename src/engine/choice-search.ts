// Searches the answers to an app's questions for those that take a trial furthest. It is deterministic.
import type { Choices, Question } from "../core/choices.js";
import { grouped } from "../core/lists.js";

export interface Try {
  choices: Choices;
  questions: Question[];
  score: number;
  /** Nothing is to be gained, or another try would not be safe. */
  isLast: boolean;
}

interface Branch {
  from: Try;
  others: Generator<Alternative>;
  next?: Alternative;
}

interface Alternative {
  picks: Map<Question, number>;
  /** It is the likely answers, or differs in one answer from those or from the try that it starts from. */
  isNear: boolean;
}

export interface Searched<T> {
  best: T;
  tries: T[];
  /** Set if the bound was reached: whether a verdict was left that had not been given at all, or only sets of them. */
  left?: "verdicts" | "sets";
}

/** Each way to change exactly `count` of the answers in `base`. */
function* changes(base: Map<Question, number>, open: Question[], count: number): Generator<Map<Question, number>> {
  if (!count) return yield base;
  for (const [i, question] of open.entries())
    for (const option of question.options.keys())
      if (option !== base.get(question))
        yield* changes(new Map(base).set(question, option), open.slice(i + 1), count - 1);
}

const isVerdict = ({ kind }: Question) => kind === "verdict";

function* alternatives(open: Question[]): Generator<Alternative> {
  const likely = new Map(open.map((question) => [question, question.likely]));
  const picked = new Map(open.map((question) => [question, question.picked]));
  yield { picks: likely, isNear: true };
  for (const base of [picked, likely]) for (const picks of changes(base, open, 1)) yield { picks, isNear: true };
  const verdicts = open.filter(isVerdict);
  for (let count = 2; count <= verdicts.length; count++)
    for (const picks of changes(likely, verdicts, count)) yield { picks, isNear: false };
}

/** The try's own answers are fixed by key, so that a change to one question reaches only questions that are yet to come. */
function changed({ choices, questions }: Try, picks: Map<Question, number>): Choices {
  const all = { ...choices.picks };
  for (const question of questions) all[question.key] = picks.get(question) ?? question.picked;
  for (const [question, option] of picks) all[question.kin] = option;
  return { ...choices, picks: all };
}

const signature = (questions: Question[], pickOf: (question: Question) => number) =>
  questions
    .map((question) => `${question.key}=${pickOf(question)}`)
    .sort()
    .join();

function hasUngiven(tries: Try[]): boolean {
  const asked = grouped(
    tries.flatMap(({ questions }) => questions.filter(isVerdict)),
    ({ kin }) => kin,
  );
  return [...asked.values()].some((all) => new Set(all.map(({ picked }) => picked)).size < all[0].options.length);
}

/**
 * Goes on from the try that got furthest. One that meets new questions, or gets further, is a branch of its own, so that
 * classifiers in a row cost the sum of their answers and not the product.
 */
export async function search<T extends Try>(
  first: T,
  play: (choices: Choices) => Promise<T>,
  bound: number,
): Promise<Searched<T>> {
  const tries = [first];
  const branches: Branch[] = [];
  const tried = new Set<string>();
  const advance = (branch: Branch) => {
    branch.next = branch.others.next().value;
  };
  const note = (from: T, parent?: Try) => {
    tried.add(signature(from.questions, ({ picked }) => picked));
    const isNew = ({ key }: Question) =>
      !parent || from.score > parent.score || !parent.questions.some((one) => one.key === key);
    // The last question is the likeliest to have turned the trial away.
    const open = from.questions
      .filter(isNew)
      .reverse()
      .sort((a, b) => Number(a.kind === "own") - Number(b.kind === "own"));
    if (!open.length) return;
    const branch = { from, others: alternatives(open) };
    advance(branch);
    branches.push(branch);
  };
  note(first);

  let best = first;
  for (let last = first; !last.isLast; ) {
    const rank = ({ next, from }: Branch) => [Number(next?.isNear), from.score, from.questions.length];
    const [branch] = branches
      .filter(({ next }) => next)
      .sort(
        (a, b) =>
          rank(b)
            .map((n, i) => n - (rank(a)[i] ?? 0))
            .find(Boolean) ?? 0,
      );
    if (!branch?.next) break;
    const {
      from,
      next: { picks, isNear },
    } = branch;
    advance(branch);
    const name = signature(from.questions, (question) => picks.get(question) ?? question.picked);
    if (tried.has(name)) continue;
    if (tries.length > bound)
      return {
        best,
        tries,
        left: hasUngiven(tries) ? "verdicts" : isNear && !from.questions.some(isVerdict) ? undefined : "sets",
      };
    tried.add(name);
    last = await play(changed(from, picks));
    tries.push(last);
    note(last, from);
    if (last.score > best.score) best = last;
  }
  return { best, tries };
}
