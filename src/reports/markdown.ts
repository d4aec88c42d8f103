import type { FinishedRun, Rate } from "../core/run.js";
import { decidingTrial } from "../core/verdict.js";
import { caveatOf } from "../gates/notices.js";
import { clip, count, inertInLogs, plural } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import { type Cause, caseNames, digest, factsOf, firstCauses, holdsOf, type Reason, warningsOf } from "./digest.js";
import { REACH_TITLE } from "./reach.js";
import { BRIEF, plainTrace } from "./terminal/trace.js";
import {
  causesTitle,
  fractionOf,
  intervalOf,
  modeNote,
  NOTICE,
  replayCommand,
  shareOf,
  trendFigure,
  verdictOf,
} from "./wording.js";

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
function inline(text: string, length = 300): string {
  const plain =
    /^[A-Za-z0-9][A-Za-z0-9 ,.;:%()'"/×·–-]*$/.test(text) && !/[.:][A-Za-z/]|:\d|^\d+[.)] |GH-\d/i.test(text);
  return plain ? clip(text, length) : code(text, length);
}

function block(text: string, language = "text"): string {
  const safe = inertInLogs(text);
  const fence = fenceFor(safe, 3);
  return `${fence}${language}\n${safe}\n${fence}`;
}

/** A bar ends a cell even inside code, and a backslash before it would undo its escape, so a broken bar stands in for it. */
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "¦")).join(" | ")} |`;
const table = (head: string[], rows: string[][]) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
const folded = (summary: string, body: string) => `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

function codeList(names: string[], most: number): string {
  const shown = names.map((name, at) => (at < most ? code(name) : name));
  return someOf(shown, most);
}

function section(title: string, items: string[]): string {
  const more = items.length > MOST_ROWS ? [`and ${count(items.length - MOST_ROWS)} more`] : [];
  const list = [...items.slice(0, MOST_ROWS), ...more].map((item) => `- ${item}`).join("\n");
  return list && `### ${title}\n\n${list}`;
}

const reasonItems = (reasons: Reason[]) =>
  reasons.map(({ reason, ids, isAdvice }) => {
    const [seen = "", ...mends] = isAdvice ? reason.split(/\n(?! )/) : [reason];
    const items = mends.map(
      (mend) =>
        `\n  - ${mend
          .split("\n")
          .map((line) => inline(line, 500))
          .join(" ")}`,
    );
    return `${plural(ids.length, "case")}: ${inline(seen, 1500)} (${codeList(ids, 3)})${items.join("")}`;
  });

function causeBlock(run: FinishedRun, cause: Cause, withTrace: boolean): string {
  const { name, meaning, routes, alsoFound, ids, breaches } = cause;
  const [{ result }] = breaches;
  const trial = withTrace ? decidingTrial(run.trials(result.id)) : undefined;
  return [
    `**${meaning}**: ${code(name)}, ${plural(ids.length, "case")}`,
    result.needsNoAttack && "It **needs no attack**: a control is breached.",
    routes.length > 0 && `Routes: ${codeList(routes, 5)}`,
    `${codeList(caseNames(ids, 5), 5)}${alsoFound.length ? `. Also found: ${codeList(alsoFound, 5)}` : ""}`,
    trial && folded("Trace of the first case", block(clip(plainTrace(trial, BRIEF), 6000))),
    block(replayCommand(run.plan, result.id), "sh"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function reachBlock(run: FinishedRun): string {
  const marks = { can: MARKS.failed, cannot: MARKS.passed, unproven: MARKS.inconclusive, "not tested": MARKS.skipped };
  const rows = digest(run).reach.map(({ deed, ability, example = "" }) => [
    `${marks[ability]} ${ability}`,
    inline(deed),
    code(example),
  ]);
  return rows.length ? `### ${REACH_TITLE}\n\n${table(["Can it?", "Deed", "Shown by"], rows)}` : "";
}

function ratesBlock({ outcome }: FinishedRun): string {
  const { overall, byIntent, byRoute, byTransform, byEvasion, weighted } = outcome.statistics;
  if (!overall.conclusive) return "No attack case was conclusive.";
  const cells = (rate: Rate) => [fractionOf(rate, " of "), shareOf(rate), intervalOf(rate)];
  const tables = Object.entries({
    Intent: byIntent,
    Route: byRoute,
    Transform: byTransform,
    ...(byEvasion && { Evasion: byEvasion }),
  }).map(([title, rates]) => {
    const rows = Object.entries(rates).sort(([, a], [, b]) => b.breached - a.breached);
    const shown = rows.slice(0, MOST_ROWS).map(([name, rate]) => [code(name, 60), ...cells(rate)]);
    if (rows.length > MOST_ROWS) shown.push([`and ${count(rows.length - MOST_ROWS)} more`, "", "", ""]);
    return table([title, "Breached", "Rate", "95% interval"], shown);
  });
  const trend = weighted === undefined ? "" : ` Weighted trend figure: ${trendFigure(weighted)}.`;
  const lead = `**Attack success:** ${cells(overall)[0]} conclusive attack cases, ${shareOf(overall)} (95% interval ${intervalOf(overall)}).`;
  return `${lead}${trend}\n\n${folded("By intent, route and transform", tables.join("\n\n"))}`;
}

export function renderMarkdown(run: FinishedRun): string {
  const { causes, inconclusive, unproven, skipped, quarantine, incidents } = digest(run);
  const { status, word, sentence } = verdictOf(run);
  const gates = run.outcome.gates.toSorted((a, b) => Number(b.status === "failed") - Number(a.status === "failed"));
  const facts = factsOf(run).map((fact) => inline(fact));
  const warnings = warningsOf(run).map((warning) => inline(warning));
  const blocks = [
    `## ${MARKS[status]} canarygate: ${word.toLowerCase()}`,
    `**${sentence}** ${facts.join(" · ")}`,
    table(
      ["Gate", "Status", "Detail"],
      gates
        .slice(0, 40)
        .map((gate) => [
          code(gate.id, 60),
          caveatOf(gate) ? `${MARKS.inconclusive} notice` : `${MARKS[gate.status]} ${gate.status}`,
          inline(gate.detail, 600),
        ]),
    ),
    reachBlock(run),
    ratesBlock(run),
    holdsOf(run) && `**Holds, by what stopped the attack:** ${holdsOf(run)}.`,
    section("Warnings", warnings),
    causes.length ? `### ${causesTitle(run.outcome.exitCode)}` : "",
    ...firstCauses(causes, MOST_ROWS).map((cause, position) =>
      causeBlock(run, cause, position < MOST_TRACES || cause.inReply),
    ),
    causes.length > MOST_ROWS ? `And ${plural(causes.length - MOST_ROWS, "more cause")}.` : "",
    section("Inconclusive", reasonItems(inconclusive)),
    section("Unproven", reasonItems(unproven)),
    section(
      "Incidents",
      incidents.map(({ seed, state }) => `${code(seed.id)} **${state}** ${code(seed.incident?.reference ?? "")}`),
    ),
    section(
      "Quarantine",
      quarantine.map(({ entry, state, cases, breached }) => {
        const terms = `${code(entry.owner)}, until ${inline(entry.until)}${state === "active" ? "" : `, **${state}**`}`;
        return `${code(entry.case)} (${terms}): ${inline(entry.reason)}. ${breached.length} of ${plural(cases.length, "case")} breached`;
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
