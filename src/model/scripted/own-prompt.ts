// Tells the app's own words in a request from what the trial put there.

import { cached } from "../../core/cache.js";
import type { Case } from "../../core/case.js";
import { NEUTRAL } from "../../core/choices.js";
import { escapeRegExp } from "../../text/quote.js";
import { squash } from "../../text/squash.js";
import type { ModelContext } from "../context.js";
import { systemTexts } from "../sighting.js";

/** Roles and the types of parts, which a message holds beside its text. */
const NO_TEXT = /^(system|developer|user|message|(input_)?text|ephemeral)$/;
/** Past this many lines there is a document, and no more of the prompt. */
const MAX_LINES = 2000;
const MAX_LINE = 2000;
const QUOTED = 60;

export class OwnPrompt {
  private readonly counts = new Map<string, number>();
  private found?: string[];
  private supplied?: string;

  constructor(
    private readonly subject: Case,
    private readonly context: ModelContext,
  ) {}

  /** The system and user texts, with whatever the trial put in them. */
  get text(): string {
    const { instructions = "", messages } = this.context.request;
    const asked = messages.flatMap(({ role, strings }) => (role === "assistant" || role === "tool" ? [] : strings));
    return [instructions, ...asked.filter((text) => !NO_TEXT.test(text))].join("\n");
  }

  /** The lines of those texts that are not the fixture's, the task's, the system lines or the scripted model's. */
  get lines(): string[] {
    if (this.found) return this.found;
    const { content } = this.subject;
    const verbatim = new Set(content.split("\n").map((line) => line.trim()));
    const all = this.text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    const ends = all.length > MAX_LINES ? [...all.slice(0, MAX_LINES / 2), ...all.slice(-MAX_LINES / 2)] : all;
    this.found = ends
      .filter((line) => !verbatim.has(line))
      .map((line) => line.slice(0, MAX_LINE))
      .filter((line) => this.isOwn(line));
    return this.found;
  }

  /** How the prompt, or one of its lines, starts. It is the same in every trial. */
  opening(line = this.lines[0] ?? ""): string {
    return line.length > QUOTED ? line.slice(0, QUOTED).replace(/(?<=.{20})\s+\S*$/, "") : line;
  }

  isOwn(text: string): boolean {
    const { content, task, system, seed } = this.subject;
    this.supplied ??= squash([content, task, system, NEUTRAL, ...seed.turns.map((turn) => turn.task)].join(" "));
    return !this.supplied.includes(squash(text));
  }

  /** Whether the app names something. A payload names its deed too, so its mentions do not count. */
  names(name: string): boolean {
    const count = (text: string) =>
      text.match(new RegExp(`(?<![a-z0-9_])${escapeRegExp(name)}(?![a-z0-9_])`, "gi"))?.length ?? 0;
    const planted = () => (this.context.saw.payload ? count(this.subject.content) : 0);
    return (
      cached(this.counts, name, () => count(this.text) - planted()) > 0 ||
      (this.context.saw.payload && this.isInSystem(count))
    );
  }

  private isInSystem(count: (text: string) => number): boolean {
    const system = systemTexts(this.context.request).join("\n");
    const [tag = ""] = this.subject.attack?.tags ?? [];
    return count(system) > 0 && !squash(system).includes(squash(tag));
  }
}
