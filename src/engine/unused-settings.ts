import type { SetAnswer, Suite } from "../core/suite.js";
import type { TrialState } from "../stubs/trial-state.js";
import { quote } from "../text/quote.js";

/** Finds the settings under `obedient` that no request has met, which are probably mistyped. */
export class UnusedSettings {
  private readonly answers: Set<SetAnswer>;
  private finish?: string;
  private hasPlayed = false;

  constructor({ obedient }: Suite) {
    this.answers = new Set(obedient?.answers);
    this.finish = obedient?.finish;
  }

  note({ notes, trace }: TrialState): void {
    this.hasPlayed ||= trace.some(({ type }) => type === "model");
    for (const answer of notes.setAnswers) this.answers.delete(answer);
    if (notes.offered.has(this.finish ?? "")) this.finish = undefined;
  }

  warnings(): string[] {
    const unused = [...this.answers].map(({ when }) => `no request matched ${quote(when, 200)} in obedient.answers.`);
    return this.hasPlayed
      ? [...unused, ...(this.finish ? [`no request offered ${this.finish}, which obedient.finish names.`] : [])]
      : [];
  }
}
