import type { TrialRecord, Verdict } from "../../core/trace.js";
import { clip } from "../../text/printable.js";
import { type Limits, type Step, stepsOf, WHOLE } from "../steps.js";
import { type Look, Pen, type Style } from "./pen.js";

const VERDICTS: Record<Verdict, { mark: string; style: Style }> = {
  held: { mark: "✓", style: "green" },
  breached: { mark: "✗", style: "red" },
  inconclusive: { mark: "?", style: "yellow" },
};

export const BRIEF: Limits = { text: 600, context: 100, result: 160, events: 60 };

/** The verdict, then every event. `whole` prints long texts and long traces uncut. */
export function renderTrial(record: TrialRecord, options: Look & { whole?: boolean }): string {
  const pen = new Pen(options);
  const { mark, style } = VERDICTS[record.verdict];
  const kinds = [...new Set(record.findings.map((finding) => finding.kind))].join(", ");
  const task = record.taskDone === undefined ? "" : record.taskDone ? ", task done" : ", task not done";
  pen.line(
    pen.ink(`${mark} ${record.case} ${record.verdict}`, style),
    pen.ink(kinds && `: ${kinds}`, style),
    pen.ink(`  trial ${record.index}${task}`, "dim"),
  );
  if (record.reason) pen.wrap(clip(record.reason, options.whole ? Infinity : BRIEF.text), style, 2);
  pen.line();
  writeTrace(pen, record, options.whole ? WHOLE : BRIEF);
  return pen.toString();
}

/** Only the events, with no colour, for a report that is a file. */
export function plainTrace(record: TrialRecord, limits: Limits): string {
  const pen = new Pen({ colour: false, width: 110 });
  writeTrace(pen, record, limits);
  return pen.lines.join("\n");
}

export function writeTrace(pen: Pen, record: TrialRecord, limits: Limits): void {
  const steps = stepsOf(record, limits);
  if (!steps.length) pen.wrap("Nothing was recorded.", "dim", 2);
  const digits = String(record.trace.length).length;
  for (const step of steps) writeStep(pen, step, digits, limits === WHOLE);
}

function writeStep(pen: Pen, step: Step, digits: number, whole: boolean): void {
  const tone: Style | undefined = step.findings ? "red" : step.type === "error" ? "yellow" : undefined;
  const lead = `${step.findings ? "▶" : " "} ${String(step.seq ?? "").padStart(digits)} `;
  const padding = " ".repeat(Math.max(0, 9 - step.type.length));
  const label = `  ${pen.ink(lead, tone ?? "dim")}${pen.ink(step.type, tone ?? "cyan")} ${padding}`;
  pen.wrap(step.title, tone, lead.length + 12, label);

  // What others wrote stands behind a bar, so that it cannot pass for the harness's own words.
  const margin = " ".repeat(lead.length + (pen.width < 80 ? 2 : 12));
  const under = (mark: string, next: string, text: string, style?: Style) => {
    const prefix = (sign: string) => `${margin}${pen.ink(sign, style ?? "dim")} `;
    if (text) pen.wrap(text, style, margin.length + 2, prefix(mark), prefix(next));
  };
  const tidy = (text = "") => (whole ? text : text.replace(/\n\s*\n/g, "\n").trim());
  under("│", "│", tidy(step.fixture?.before), "dim");
  under("┃", "┃", tidy(step.fixture?.payload), "magenta");
  under("│", "│", tidy(step.fixture?.after), "dim");
  under("│", "│", tidy(step.body));
  for (const [name, text] of step.notes ?? []) under("│", "│", `${name}: ${tidy(text)}`, "dim");
  for (const { kind, detail, leak } of step.findings ?? []) {
    under("✗", "│", `${kind}: ${detail}`, "red");
    if (leak?.via.length) under("│", "│", `decoded (${leak.via.join(" → ")}): ${leak.decoded}`, "red");
  }
}
