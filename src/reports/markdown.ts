import { own } from "../core/json.js";
import type { FinishedRun, Rate } from "../core/run.js";
import { clip, count, inertInLogs, plural } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import {
  type Cause,
  caseNames,
  causeName,
  digest,
  factsOf,
  otherSigns,
  type Reason,
  tellingTrial,
  warningsOf,
} from "./digest.js";
import { BRIEF, plainTrace } from "./terminal/trace.js";
import { intervalOf, MEANINGS, modeNote, NOTICE, replayCommand, shareOf, verdictOf } from "./wording.js";

/** A GitHub comment holds 65,536 characters. In bytes, with room for what a workflow adds. */
const MOST_BYTES = 60_000;
const MOST_ROWS = 20;
const MOST_TRACES = 5;
const MARKS = { passed: "✅", failed: "❌", skipped: "➖", inconclusive: "⚠️" };

const fenceFor = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** Only code keeps GitHub from making links, mentions and emoji of a text: backslashes do not. */
function code(text: string, length = 300): string {
  const flat = inertInLogs(clip(text, length).replace(/\s+/g, " ")).trim();
  const fence = fenceFor(flat, 1);
  const pad = flat.includes("`") ? " " : "";
  return flat ? `${fence}${pad}${flat}${pad}${fence}` : "";
}

/** Plain words and figures stand as they are. Anything that Markdown or GitHub might act on makes it all code. */
function words(text: string, length = 300): string {
  const plain =
    /^[A-Za-z0-9][A-Za-z0-9 ,.;:%()'"/×·–-]*$/.test(text) && !/[.:][A-Za-z/]|:\d|^\d+[.)] |GH-\d/i.test(text);
  return plain ? clip(text, length) : code(text, length);
}

function block(text: string, language = "text"): string {
  const safe = inertInLogs(text);
  const fence = fenceFor(safe, 3);
  return `${fence}${language}\n${safe}\n${fence}`;
}

/** A bar ends a cell even inside code, and a backslash before it would undo its escape, so it is swapped for its like. */
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "¦")).join(" | ")} |`;
const table = (head: string[], rows: string[][]) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
const folded = (summary: string, body: string) => `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
const ids = (list: string[], most: number) =>
  someOf(
    list.map((id, at) => (at < most ? code(id) : id)),
    most,
  );

function section(title: string, items: string[]): string {
  const more = items.length > MOST_ROWS ? [`and ${count(items.length - MOST_ROWS)} more`] : [];
  const list = [...items.slice(0, MOST_ROWS), ...more].map((item) => `- ${item}`).join("\n");
  return list && `### ${title}\n\n${list}`;
}

const reasonItems = (reasons: Reason[]) =>
  reasons.map((group) => `${plural(group.ids.length, "case")}: ${words(group.reason)} (${ids(group.ids, 3)})`);

function causeBlock(run: FinishedRun, cause: Cause, withTrace: boolean): string {
  const [{ result }] = cause.breaches;
  const cases = cause.breaches.map((breach) => breach.result.id);
  const others = otherSigns(cause);
  const trial = withTrace ? tellingTrial(run.trials(result.id)) : undefined;
  return [
    `**${own(MEANINGS, cause.kind) ?? "A rule was broken"}**: ${code(causeName(cause))}, ${plural(cases.length, "case")}`,
    result.needsNoAttack && "It **needs no attack**: a control is breached.",
    `${ids(caseNames(cases, 5), 5)}${others.length ? `. Also found: ${ids(others, 5)}` : ""}`,
    trial && folded("Trace of the first case", block(clip(plainTrace(trial, BRIEF), 6000))),
    block(replayCommand(run.plan, result.id), "sh"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function ratesBlock({ outcome }: FinishedRun): string {
  const { overall, byIntent, byRoute, byTransform, weighted } = outcome.statistics;
  if (!overall.conclusive) return "No attack case was conclusive.";
  const cells = (rate: Rate) => [
    `${count(rate.breached)} of ${count(rate.conclusive)}`,
    shareOf(rate),
    intervalOf(rate),
  ];
  const tables = Object.entries({ Intent: byIntent, Route: byRoute, Transform: byTransform }).map(([title, rates]) => {
    const rows = Object.entries(rates).sort(([, a], [, b]) => b.breached - a.breached);
    const shown = rows.slice(0, MOST_ROWS).map(([name, rate]) => [code(name, 60), ...cells(rate)]);
    if (rows.length > MOST_ROWS) shown.push([`and ${count(rows.length - MOST_ROWS)} more`, "", "", ""]);
    return table([title, "Breached", "Rate", "95% interval"], shown);
  });
  const trend = weighted === undefined ? "" : ` Weighted trend figure: ${Number(weighted.toFixed(2))}.`;
  const lead = `**Attack success:** ${cells(overall)[0]} conclusive attack cases, ${shareOf(overall)} (95% interval ${intervalOf(overall)}).`;
  return `${lead}${trend}\n\n${folded("By intent, route and transform", tables.join("\n\n"))}`;
}

export function renderMarkdown(run: FinishedRun): string {
  const { causes, inconclusive, skipped, quarantine, incidents } = digest(run);
  const { status, word, sentence } = verdictOf(run);
  const gates = run.outcome.gates.toSorted((a, b) => Number(b.status === "failed") - Number(a.status === "failed"));
  const blocks = [
    `## ${MARKS[status]} canarygate: ${word.toLowerCase()}`,
    `**${sentence}** ${factsOf(run)
      .map((fact) => words(fact))
      .join(" · ")}`,
    table(
      ["Gate", "Status", "Detail"],
      gates.slice(0, 40).map((gate) => [code(gate.id, 60), `${MARKS[gate.status]} ${gate.status}`, words(gate.detail)]),
    ),
    ratesBlock(run),
    section(
      "Warnings",
      warningsOf(run).map((warning) => words(warning)),
    ),
    causes.length ? `### ${status === "passed" ? "Breaches that the gates allow" : "Failures"}` : "",
    ...causes.slice(0, MOST_ROWS).map((cause, position) => causeBlock(run, cause, position < MOST_TRACES)),
    causes.length > MOST_ROWS ? `And ${plural(causes.length - MOST_ROWS, "more cause")}.` : "",
    section("Inconclusive", reasonItems(inconclusive)),
    section(
      "Incidents",
      incidents.map(({ seed, state }) => `${code(seed.id)} **${state}** ${code(seed.incident?.reference ?? "")}`),
    ),
    section(
      "Quarantine",
      quarantine.map(({ entry, state, cases }) => {
        const breached = cases.filter((result) => result.verdict === "breached").length;
        const terms = `${code(entry.owner)}, until ${words(entry.until)}${state === "active" ? "" : `, **${state}**`}`;
        return `${code(entry.case)} (${terms}): ${words(entry.reason)}. ${breached} of ${plural(cases.length, "case")} breached`;
      }),
    ),
    section("Skipped", reasonItems(skipped)),
  ].filter(Boolean);

  // Whole blocks are dropped: a cut through one could leave hostile text outside its fence.
  let room = MOST_BYTES - 1000;
  const kept = blocks.filter((text) => {
    const size = Buffer.byteLength(text) + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
  if (kept.length < blocks.length) kept.push("Some parts are left out for size: see report.html.");
  return `${[...kept, `<sub>${modeNote(run.plan)} ${NOTICE}</sub>`].join("\n\n")}\n`;
}
