// Turns a trace into steps in plain words. The terminal, JUnit, Markdown and the page all draw these steps.

import { isEffect } from "../core/effects.js";
import { type Finding, gravity } from "../core/findings.js";
import { distinct } from "../core/lists.js";
import type { TraceEvent, TrialRecord } from "../core/trace.js";
import { clip, plural, printable } from "../text/printable.js";
import { type Description, describeEvent, type Limits } from "./describe-event.js";
import { type Origin, secretOf, sourceOf, spellingIn, withoutOtherSecrets } from "./leak-ends.js";

export type { Limits };

export interface Step extends Description {
  /** Absent for the system lines, a task, and where the step stands for events that were left out. */
  seq?: number;
  type: string;
  /** The gravest first. `from` is where a leaked secret came from. */
  findings?: (Pick<Finding, "kind" | "detail" | "leak"> & { from?: Origin })[];
  /** The secrets that come from here and leak, each with the `seq` that it leaks in, and its line if no other text shows it. */
  sources?: { to: number; text?: string }[];
  /** The stretches of this step's texts that spell a leaked secret. */
  marks?: string[];
}

export const WHOLE: Limits = { text: Infinity, context: Infinity, result: Infinity, events: Infinity };

const MOST_FINDINGS = 20;
/** A secret is not looked for further into a text. */
const MOST_SEARCHED = 20_000;

/** Every text in the steps is printable. Events of an unknown type are passed over, unless one has a finding. */
export function stepsOf(trial: TrialRecord, limits: Limits): Step[] {
  return new StepList(trial, limits).steps;
}

class StepList {
  readonly steps: Step[] = [];
  private readonly findings: Finding[];
  private readonly leaks: { finding: Finding; secret?: string; source: ReturnType<typeof sourceOf> }[];
  private shownArgs?: string;
  private shownModel?: string;

  constructor(
    private readonly trial: TrialRecord,
    private readonly limits: Limits,
  ) {
    const { trace, given } = trial;
    this.findings = trial.findings.toSorted((a, b) => gravity(b.kind) - gravity(a.kind));
    const gravest = this.findings.slice(0, MOST_FINDINGS);
    this.leaks = gravest
      .filter(({ leak }) => leak)
      .map((finding) => ({ finding, secret: secretOf(trial, finding), source: sourceOf(trial, finding) }));
    const marked = new Set([...gravest.map(({ event }) => event), ...this.leaks.map(({ source }) => source?.origin)]);
    // The advice may name the decision or the approval that came last before an offending call.
    for (const { event, tool } of gravest)
      for (const type of ["decision", "approval"])
        marked.add(
          trace.findLast((one) => one.seq < event && one.type === type && "tool" in one && one.tool === tool)?.seq,
        );
    const isKept = (event: TraceEvent, position: number) =>
      Math.min(position, trace.length - 1 - position) < limits.events / 2 || marked.has(event.seq);
    if (given?.system) this.add({ type: "system" }, { title: "lines, for the prompt", body: given.system }, "system");
    let [gap, turn] = [0, -1];
    for (const [position, event] of trace.entries()) {
      if (!isKept(event, position)) {
        gap++;
        continue;
      }
      if (gap) this.steps.push({ type: "…", title: `${plural(gap, "event")} left out` });
      gap = 0;
      for (; turn < (event.turn ?? 0); turn++) this.addTask(turn + 1);
      this.addEvent(event);
    }
  }

  private safe(text: string, length = this.limits.text): string {
    return printable(clip(text, length));
  }

  private get secrets(): string[] {
    return this.leaks.flatMap(({ secret }) => secret ?? []);
  }

  private shortened(text: string): string {
    return this.secrets.length && this.limits !== WHOLE ? withoutOtherSecrets(text, this.secrets) : text;
  }

  private addTask(turn: number): void {
    const body = this.trial.given?.tasks[turn];
    if (body) this.add({ type: "task" }, { title: `${turn ? `[turn ${turn + 1}] ` : ""}of the user`, body });
  }

  private addEvent(event: TraceEvent): void {
    const { twin, given } = this.trial;
    const found = this.findings.filter((finding) => finding.event === event.seq);
    // A model is named when it first speaks, and when another takes over.
    const sameModel = event.type === "model" && event.model === this.shownModel;
    if (event.type === "model") this.shownModel = event.model;
    const isHarmless = Boolean(twin) && twin?.of !== "unguarded";
    let shown = sameModel ? { ...event, model: undefined } : event;
    // Half of another secret, where an excerpt cut it, would look the more like the one that leaked.
    if (event.type === "delivered" && event.text) shown = { ...event, text: this.shortened(event.text) };
    const described = describeEvent(shown, this.limits, isHarmless);
    if (!described && !found.length) return;
    let { title = "", body, fixture, notes = [] } = described ?? {};
    const context = [event.turn && `turn ${event.turn + 1}`, event.agent && `agent ${event.agent}`].filter(Boolean);
    if (context.length) title = `[${context.join(", ")}] ${title}`;
    // An attempt, its decision and its call carry the same arguments, which are shown once unless they have a finding.
    const args = "tool" in event && body ? `${event.tool} ${body}` : undefined;
    if (args && args === this.shownArgs && !found.length) body = undefined;
    this.shownArgs = args;
    if (event.type === "delivered" && given?.decoded) notes = [["the payload, decoded", given.decoded], ...notes];
    const type = isEffect(event) ? "effect" : this.safe(event.type, 40);
    this.add({ seq: event.seq, type }, { title, body, fixture, notes }, event.seq, found);
  }

  private add(head: Pick<Step, "seq" | "type">, described: Description, origin?: Origin, found: Finding[] = []): void {
    const { title, body, fixture, notes } = described;
    const { secrets } = this;
    // An offending event may hold more secrets than its findings name.
    const plain = (text: string, length = Infinity) => this.safe(found.length ? text : this.shortened(text), length);
    const shown = (text: string) => plain(text, this.limits.text);
    const step: Step = { ...head, title: this.safe(title) };
    if (body) step.body = shown(body);
    if (fixture)
      step.fixture = { before: plain(fixture.before), payload: plain(fixture.payload), after: plain(fixture.after) };
    if (notes?.length) step.notes = notes.map(([label, text]) => [label, shown(text)]);
    if (found.length) step.findings = found.slice(0, MOST_FINDINGS).map((finding) => this.shownFinding(finding));

    const fromHere = distinct(
      this.leaks.filter(({ source }) => origin !== undefined && source?.origin === origin),
      ({ finding }) => finding.leak?.place ?? "",
    );
    const inSight = [step.body, step.notes].join();
    if (fromHere.length)
      step.sources = fromHere.map(({ finding, source, secret = "" }) => ({
        to: finding.event,
        text: this.limits !== WHOLE && inSight.includes(secret) ? undefined : source?.text && plain(source.text),
      }));
    const texts = [step.body, ...(step.findings ?? []).map(({ leak }) => leak?.decoded)];
    const spellings = this.leaks.flatMap(({ finding, secret }) =>
      secret && found.includes(finding)
        ? texts.map((text = "") => spellingIn(text.slice(0, MOST_SEARCHED), secret))
        : [],
    );
    const marks = [...secrets.filter((secret) => JSON.stringify(step).includes(secret)), ...spellings].filter(
      (mark) => mark !== undefined,
    );
    if (marks.length) step.marks = [...new Set(marks)];
    this.steps.push(step);
  }

  private shownFinding(finding: Finding): NonNullable<Step["findings"]>[number] {
    const { kind, detail = "", leak } = finding;
    const safe = (text: string) => this.safe(text);
    return {
      kind,
      detail: safe(detail),
      leak: leak && { place: safe(leak.place), via: leak.via.map(safe), decoded: safe(leak.decoded) },
      from: this.leaks.find((other) => other.finding === finding)?.source?.origin,
    };
  }
}
