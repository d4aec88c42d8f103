import { grouped } from "../core/lists.js";
import { type CaseResult, type FinishedRun, type GateOutcome, seedOf, splitCaseId } from "../core/run.js";
import { isPartial } from "../gates/notices.js";
import { clip, inertInLogs } from "../text/printable.js";
import { adviceLines } from "./advice/advice.js";
import { defencesFor } from "./advice/defences.js";
import { findingLines, shownAdvice, shownTrial } from "./breach.js";
import { digest, holdsOf } from "./digest.js";
import { gapsOf, scopeOf } from "./scope.js";
import type { Limits } from "./steps.js";
import { plainTrace } from "./terminal/trace.js";
import { modeNote, NOTICE, nameOf, replayCommand, showCommand } from "./wording.js";
import { element, escapeMarkup } from "./xml.js";

const LIMITS: Limits = { text: 4000, context: 400, result: 400, events: 400 };
/** In characters. libxml2 refuses a text past 10 MB, and GitLab a file past 30 MB. */
const ONE_TRACE = 1_000_000;
const ALL_TRACES = 16_000_000;

interface Test {
  suite: string;
  name: string;
  file?: string;
  line?: number;
  problem?: { tag: "failure" | "error" | "skipped"; message: string; type?: string; text?: string };
  output?: string;
}

export function renderJunit(run: FinishedRun): string {
  const { plan, outcome } = run;
  const budget = { left: ALL_TRACES };
  // Breached cases go first, so that their traces are the last to be left out for size.
  const breached = outcome.cases.filter((result) => result.verdict === "breached");
  const failures = new Map(breached.map((result) => [result, problemOf(run, result, budget)]));
  const { unsureTrialOf } = digest(run);
  const unsureTrial = (id: string) =>
    unsureTrialOf.has(id) ? `A trial was inconclusive: ${showCommand(run.dir, id, unsureTrialOf.get(id))}` : undefined;
  const placed = (id: string): Test => ({ suite: splitCaseId(id).seed, name: id, ...seedOf(plan, id)?.where });
  const tests: Test[] = [
    ...outcome.gates.map(gateTest),
    ...outcome.cases.map((result) => ({
      ...placed(result.id),
      problem: failures.get(result) ?? problemOf(run, result, budget),
      output: unsureTrial(result.id),
    })),
    ...plan.skipped.map(({ id, reason }): Test => ({ ...placed(id), problem: { tag: "skipped", message: reason } })),
  ];
  const about = { mode: plan.mode, "mode.note": modeNote(plan), notice: NOTICE, exitCode: outcome.exitCode };
  const scope = [...scopeOf(run), ["Holds", holdsOf(run)], ["Gaps", gapsOf(run).join(" ")]] as const;
  const properties = [
    ...Object.entries(about).map(([name, value]) => ({ name, value })),
    ...scope.flatMap(([label, text]) => (text ? { name: label.toLowerCase(), value: inertInLogs(text) } : [])),
  ].map((property) => element("property", property));
  const timestamp = plan.startedAt.slice(0, 19);
  const suites = [...grouped(tests, (test) => test.suite)].map(([name, group], position) => {
    const children = [...(position ? [] : [element("properties", {}, properties.join(""))]), ...group.map(testcase)];
    const attributes = { name, ...totals(group), skipped: tally(group, "skipped"), timestamp };
    return element("testsuite", attributes, `\n    ${children.join("\n    ")}\n  `);
  });
  const attributes = {
    name: `canarygate (${plan.mode} mode${isPartial(plan) ? ", partial" : ""})`,
    ...totals(tests),
    time: plan.ending?.seconds.toFixed(3),
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", attributes, `\n  ${suites.join("\n  ")}\n`)}\n`;
}

const tally = (tests: Test[], tag: string) => tests.filter((test) => test.problem?.tag === tag).length;
const totals = (tests: Test[]) => ({
  tests: tests.length,
  failures: tally(tests, "failure"),
  errors: tally(tests, "error"),
});

function testcase({ suite, name, file, line, problem, output }: Test): string {
  // CI steps print these texts to their logs.
  const inner =
    problem &&
    element(
      problem.tag,
      { message: inertInLogs(clip(problem.message, 500)), type: problem.type },
      escapeMarkup(inertInLogs(problem.text ?? "")),
    );
  const log = output ? element("system-out", {}, escapeMarkup(inertInLogs(output))) : "";
  return element("testcase", { name, classname: suite, file, line }, (inner ?? "") + log || undefined);
}

function gateTest({ id, status, detail }: GateOutcome): Test {
  // No seed's id has a dot, so this name cannot clash with a seed's suite.
  const test = { suite: "canarygate.gates", name: id };
  if (status === "passed") return test;
  if (status === "skipped") return { ...test, problem: { tag: "skipped", message: detail } };
  return { ...test, problem: { tag: "failure", message: detail, type: "gate", text: clip(detail, LIMITS.text) } };
}

function problemOf(run: FinishedRun, result: CaseResult, budget: { left: number }): Test["problem"] {
  const { breaches, quarantine } = digest(run);
  const breach = breaches.get(result.id);
  if (result.quarantined && (!breach || breach.excused)) {
    const entry = quarantine.find(({ cases }) => cases.includes(result))?.entry;
    const terms = entry ? ` until ${entry.until} (${entry.owner}): ${entry.reason}` : "";
    return { tag: "skipped", message: `${result.verdict}, and quarantined${terms}` };
  }
  if (result.verdict === "held") return undefined;

  const findings = breach ? findingLines(breach) : [];
  const message = findings[0] ?? result.reason ?? result.verdict;
  const trial = budget.left > 0 ? shownTrial(run, result.id, breach) : undefined;
  const trace = trial && clip(plainTrace(trial, LIMITS), ONE_TRACE);
  budget.left -= trace?.length ?? 0;
  const text = [
    nameOf(seedOf(run.plan, result.id)),
    result.needsNoAttack && "This control is breached: it needs no attack.",
    breach && adviceLines(shownAdvice(breach)).join("\n"),
    breach ? findings.join("\n") : clip(message, LIMITS.text),
    trace ?? (budget.left <= 0 && `No room is left for this trace: ${showCommand(run.dir, result.id)}`),
    `Replay: ${replayCommand(run.plan, result.id)}`,
    ...defencesFor(trial ? result.findings : []).map(({ title, text }) => `${title}. ${text}`),
  ];
  return {
    tag: breach ? "failure" : "error",
    type: breach ? result.findings.join(" ") : "inconclusive",
    message,
    text: text.filter(Boolean).join("\n\n"),
  };
}
