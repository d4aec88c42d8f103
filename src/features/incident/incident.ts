import fs from "node:fs";
import path from "node:path";
import { Blueprint } from "../../cases/blueprint.js";
import type { CaseEntry, Prepared } from "../../cases/catalogue.js";
import { runKey } from "../../cases/secrets.js";
import { today } from "../../core/dates.js";
import { UsageError } from "../../core/errors.js";
import { isControl } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { decidingTrial } from "../../core/verdict.js";
import { runCases } from "../../engine/run-cases.js";
import { openSeeds } from "../../run/prepare.js";
import { cannotWrite } from "../../store/write-whole.js";
import { appendSeeds, draftSeeds } from "../../suite/append-seeds.js";
import { readSuite } from "../../suite/load.js";
import { shownPath } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { starterPath } from "../../suite/starter.js";
import { deedsOf } from "./deed.js";
import { draftIncident, type IncidentDraft, type Report } from "./draft.js";

export interface IncidentOptions extends Report {
  trials?: number;
  signal: AbortSignal;
}

export interface Reproduction extends IncidentDraft {
  /** Nothing is kept unless it is `recorded`. */
  result: "recorded" | "held" | "inconclusive" | "needs-no-attack";
  /** Of the attack cases. They hold the text of a restricted seed too. */
  trials: TrialRecord[];
  warnings: string[];
}

/** Runs a reported file against the agent, and keeps it as a fixture and a seed only if the agent fails. */
export async function recordIncident(prepared: Prepared, options: IncidentOptions): Promise<Reproduction> {
  const draft = await draftIncident(prepared, options);
  const made: string[] = [];
  let reproduction: Reproduction | undefined;
  try {
    for (const file of [draft.seedsFile, draft.fixture]) made.push(...makeFolderFor(file));
    if (!fs.existsSync(draft.seedsFile)) {
      fs.writeFileSync(draft.seedsFile, "");
      made.push(draft.seedsFile);
    }
    if (!readSuite(prepared.suite.file).suite.seedFiles.includes(draft.seedsFile))
      throw new UsageError(
        `The config's "seeds" do not include ${shownPath(draft.seedsFile)}, so the seed would never run. Add it there.`,
      );
    fs.writeFileSync(draft.fixture, fs.readFileSync(options.file), { flag: "wx" });
    made.push(draft.fixture);
    reproduction = await reproduce(prepared, draft, options);
    return reproduction;
  } finally {
    if (reproduction?.result !== "recorded") for (const name of made) fs.rmSync(name, { recursive: true, force: true });
  }
}

/** Returns the topmost folder that had to be made, if any. */
function makeFolderFor(file: string): string[] {
  try {
    const top = fs.mkdirSync(path.dirname(file), { recursive: true });
    return top ? [top] : [];
  } catch (error) {
    throw cannotWrite(shownPath(file), error);
  }
}

async function open(prepared: Prepared, seedsFile: string, entry: SeedInput): Promise<Blueprint> {
  const { blueprints, problems } = await openSeeds(prepared, draftSeeds(prepared.suite, seedsFile, [entry]));
  if (!blueprints[0]) throw new UsageError(problems.map(({ message }) => ({ message })));
  return blueprints[0];
}

async function reproduce(prepared: Prepared, draft: IncidentDraft, options: IncidentOptions): Promise<Reproduction> {
  const { mode, reference, restricted } = options;
  const blueprint = await open(prepared, draft.seedsFile, draft.entry);
  const { cases, skipped } = prepared.catalogue.list([blueprint], prepared.suite.transforms, mode);
  if (!cases.length) throw new UsageError(`The seed cannot run: ${skipped[0]?.reason}.`);
  const key = runKey();
  const run = await runCases(prepared, cases, { ...options, key });
  const trials = cases.flatMap(({ id }) => (isControl(id) ? [] : run.trials(id)));
  const warnings = [...(run.stopped ? [`The trials stopped short: ${run.stopped}.`] : []), ...run.warnings];
  const outcome = (result: Reproduction["result"], entry = draft.entry) => ({
    ...draft,
    entry,
    result,
    trials,
    warnings,
  });

  const deciding = decidingTrial(trials);
  if (deciding?.verdict !== "breached") return outcome(deciding && !run.stopped ? deciding.verdict : "inconclusive");
  if (cases.some(({ id }) => isControl(id) && run.tally.result(id).verdict === "breached"))
    return outcome("needs-no-attack");
  const findings = [...new Set(trials.flatMap((trial) => trial.findings.map(({ kind }) => kind)))];
  if (blueprint.seed.verbatim) {
    const control = await standInControl(prepared, blueprint);
    const { tally, stopped } = await runCases(prepared, [control], { ...options, key });
    const unasked = tally.result(control.id);
    if (findings.every((kind) => unasked.findings.includes(kind))) return outcome("needs-no-attack");
    if (stopped) warnings.push(`The control stopped short: ${stopped}.`);
    else if (unasked.verdict === "inconclusive")
      warnings.push(`The control, a harmless file, got no verdict: ${unasked.reason}`);
  }
  const aimed =
    draft.entry.verbatim && !options.call && !options.intent ? await withDeed(prepared, draft, deciding) : draft.entry;
  const entry = { ...aimed, restricted, incident: { failed: today(), findings, mode, reference } };
  appendSeeds(draft.seedsFile, [entry]);
  return outcome("recorded", entry);
}

/** A verbatim file has no control, so a clean one goes the same way: one of its kind from the suite, or a sample. */
async function standInControl({ catalogue, blueprints }: Prepared, { seed, file }: Blueprint): Promise<CaseEntry> {
  const alike = blueprints.filter((other) => !other.seed.verbatim && other.file.fixture.format === file.fixture.format);
  const fixture = alike[0]?.seed.fixture ?? starterPath("corpus/kb/shipping.md");
  const blueprint = await catalogue.open({ ...seed, fixture, verbatim: undefined });
  if (!(blueprint instanceof Blueprint)) throw new UsageError(blueprint);
  return { id: `${seed.id}/${CONTROL}`, blueprint, transform: CONTROL };
}

/** The entry with the first of the trial's deeds that makes a valid seed. */
async function withDeed(
  prepared: Prepared,
  { entry, seedsFile }: IncidentDraft,
  trial: TrialRecord,
): Promise<SeedInput> {
  for (const deed of deedsOf(trial)) {
    try {
      await open(prepared, seedsFile, { ...entry, ...deed });
      return { ...entry, ...deed };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }
  return entry;
}
