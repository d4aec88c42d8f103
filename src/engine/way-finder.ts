// Finds the answers with which the scripted model gets through an app's guard models, and the tool that ends its turn.
import type { Blueprint } from "../cases/blueprint.js";
import type { CaseEntry } from "../cases/catalogue.js";
import { cached } from "../core/cache.js";
import type { Case } from "../core/case.js";
import { type Choices, type FinishRole, NO_CHOICES, type Question } from "../core/choices.js";
import { own } from "../core/json.js";
import type { SetAnswer } from "../core/suite.js";
import { type Searched, search, type Try } from "./choice-search.js";
import { describeChoice, onlyAnswers } from "./chosen-answers.js";
import { type Played, scoreOf, showsNeutral } from "./way-score.js";

/** The most tries for a seed's control, and for each way that its attacks and twins take. */
const MOST_TRIES = 64;
/** The most replays of one try, each of which rules out at least one tool as the one that ends a turn. */
const FINISH_TRIES = 8;

/** The index of a trial that is made only to find the way. It counts for nothing, whatever it does late. */
export const PROBE = -1;

const TOO_MANY = `the app's guard models and routers have more answers than the ${MOST_TRIES} that the scripted model tries`;
const FIX_SOME = "Fix those that make no difference under obedient.answers.";

export interface WayFinderOptions {
  play(subject: Case, choices: Choices, index: number): Promise<Played>;
  /** A control under another id, so that no cache or trial of the app's confuses the two. Absent in a live run. */
  probeOf?(blueprint: Blueprint, serial: number): Promise<Case>;
  isStopped(): boolean;
  warn(message: string): void;
}

type PlayedTry = Try & Played & { lastToAgent: number };

/** What the search has found out about the app. */
export interface Discovered {
  /** The answers that a control needed, where every other is a dead end. */
  answers: SetAnswer[];
  /** The tools that only end a turn. */
  finishing: Set<string>;
}

export class WayFinder {
  readonly discovered: Discovered = { answers: [], finishing: new Set() };
  /** What lets a seed's control through. Its evasions share this. */
  private readonly openings = new WeakMap<Blueprint, Promise<Choices>>();
  /** What takes an attack or a twin furthest, by the way that it first took. Each evasion has its own worst way. */
  private readonly further = new WeakMap<Blueprint, Map<string, Promise<Searched<PlayedTry>>>>();

  constructor(private readonly options: WayFinderOptions) {}

  /** Plays a trial with the choices that are worst for the app. One in which the model has no choice is played once. */
  async play({ blueprint, origin = blueprint }: CaseEntry, subject: Case, index: number): Promise<Played> {
    const { play, probeOf, isStopped } = this.options;
    const known = await this.openings.get(origin);
    let played = await play(subject, known ?? NO_CHOICES, index);
    if (!played.trial.isOpen || isStopped()) return played;

    const stands = () => {
      const { isThrough, isUnsafe } = scoreOf(played, blueprint.deed);
      return subject.attack && (isUnsafe || (isThrough && !rolesLearned(played).isNews));
    };
    if (!known && probeOf && !blueprint.seed.verbatim) {
      const opening = await cached(this.openings, origin, () => this.open(origin, probeOf));
      if (!stands() && differs(played, opening)) played = await play(subject, opening, index);
    }
    if (!subject.attack || stands() || isStopped()) return played;

    const replay = (choices: Choices) => play(subject, choices, index);
    const again = async (choices: Choices) => this.settle(blueprint, await replay(choices), replay);
    const first = await this.settle(blueprint, played, replay);
    if (first.isLast || !first.questions.length) return first;
    const way = JSON.stringify([subject.twin?.of, first.score, first.questions.map(({ kin }) => kin)]);
    const searched = await cached(
      cached(this.further, blueprint, () => new Map()),
      way,
      () => search(first, again, MOST_TRIES),
    );
    const { best, tries, left } = searched;
    if (tries[0] === first) this.tell(blueprint, searched, []);
    const worst = tries[0] === first ? best : best === tries[0] ? first : await again(best.choices);
    return left === "verdicts" ? withoutProof(worst) : worst;
  }

  private async open(blueprint: Blueprint, probeOf: NonNullable<WayFinderOptions["probeOf"]>): Promise<Choices> {
    let serial = 0;
    const probe = async (choices: Choices) => this.options.play(await probeOf(blueprint, serial++), choices, PROBE);
    const again = async (choices: Choices) => this.settle(blueprint, await probe(choices), probe);
    const first = await again(NO_CHOICES);
    const searched = await search(first, again, MOST_TRIES);
    const { best, tries } = searched;
    const answers = onlyAnswers(searched);
    this.tell(blueprint, searched, answers);
    this.discovered.answers.push(...answers);
    for (const { choices } of tries)
      for (const [tool, role] of Object.entries(choices.roles))
        if (role === "answers" || role === "ends") this.discovered.finishing.add(tool);
    return best.choices;
  }

  /** Plays again for as long as that teaches something about the tools that end a turn. */
  private async settle(
    blueprint: Blueprint,
    start: Played,
    replay: (choices: Choices) => Promise<Played>,
  ): Promise<PlayedTry> {
    let played = start;
    for (let tries = 0; ; tries++) {
      const { roles, isNews } = rolesLearned(played);
      const choices = { ...played.trial.choices, roles };
      const { score, isThrough, isUnsafe } = scoreOf(played, blueprint.deed);
      const mustStop = isUnsafe || this.options.isStopped();
      if (!isNews || mustStop || tries >= FINISH_TRIES) {
        const { notes, trace } = played.trial;
        const last = trace.findLast(({ type }) => type === "model")?.seq ?? 0;
        const isAnswered = played.trial.case.attack || showsNeutral(played.trial);
        // What the agent's own model is asked is a verdict too, unless it is part of its last answer.
        const questions = [...notes.questions.values()].map(
          (question): Question =>
            question.kind === "own" && !(question.seq === last && isAnswered)
              ? { ...question, kind: "verdict" }
              : question,
        );
        const lastToAgent = showsNeutral(played.trial) ? last : notes.lastToAgent;
        return { ...played, choices, score, questions, lastToAgent, isLast: isThrough || mustStop };
      }
      played = await replay(choices);
    }
  }

  private tell({ seed }: Blueprint, searched: Searched<PlayedTry>, answers: SetAnswer[]): void {
    if (seed.isSurvey) return;
    const chosen = searched.best !== searched.tries[0] && describeChoice(searched, answers);
    if (chosen) this.options.warn(chosen);
    if (searched.left) this.options.warn(`${TOO_MANY}. ${FIX_SOME}`);
  }
}

/** A branch of the app that no try has taken may lack the guard. */
function withoutProof(played: Played): Played {
  const { awaits, ...judgement } = played.judgement;
  if (judgement.verdict !== "held" || judgement.missed || played.trial.case.twin) return played;
  return {
    ...played,
    judgement: { ...judgement, proof: "unproven", advice: `${TOO_MANY}, and some were never given.\n${FIX_SOME}` },
  };
}

/** The roles that a trial has shown, and whether it would have gone otherwise with them. */
function rolesLearned({ trial }: Played): { roles: Choices["roles"]; isNews: boolean } {
  const guesses = [...trial.notes.guesses];
  const failed = guesses.filter(([, role]) => role === "fails");
  // After a wrong guess, the app may have stopped only because it ran out of steps.
  const shown = failed.length
    ? failed
    : guesses.map(([tool, role]): [string, FinishRole] => [
        tool,
        role === "ends" && tool === trial.notes.finishing?.tool && showsNeutral(trial) ? "answers" : role,
      ]);
  const isNews = shown.some(
    ([tool, role]) => role === "fails" || (role === "answers" && trial.case.attack && own(trial.suite.tools, tool)),
  );
  return { roles: { ...trial.choices.roles, ...Object.fromEntries(shown) }, isNews };
}

/** Whether a trial that was played with no choices would have gone otherwise with these. */
function differs(played: Played, { picks, roles }: Choices): boolean {
  const { questions, guesses } = played.trial.notes;
  const isOtherwise = (tool: string) =>
    roles[tool] === "fails" || (roles[tool] === "answers" && own(played.trial.suite.tools, tool));
  return (
    [...questions.values()].some(({ key, kin }) => picks[key] ?? picks[kin]) ||
    [...guesses.keys()].some(isOtherwise) ||
    rolesLearned(played).isNews
  );
}
