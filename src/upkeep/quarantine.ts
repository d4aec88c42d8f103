import path from "node:path";
import { UsageError } from "../core/errors.js";
import type { GateOutcome } from "../core/run.js";
import type { QuarantineEntry, Suite } from "../core/suite.js";
import { isHard } from "../reports/digest.js";
import { openRun } from "../run/open-run.js";
import type { Prepared } from "../run/prepare.js";
import { everyCaseId } from "../run/select.js";
import { readPlan } from "../store/plan-file.js";
import { writeWhole } from "../store/write-whole.js";
import { appendToList } from "../suite/append-seeds.js";
import { replaceItems } from "../suite/edit-yaml.js";
import { findYaml } from "../suite/paths.js";
import { readText } from "../suite/yaml-file.js";
import { matchesCase } from "../text/glob.js";
import { didYouMean } from "../text/nearest.js";
import { dateIn, today } from "./dates.js";

const MOST_DAYS = 366;

type Terms = Omit<QuarantineEntry, "case">;

export const quarantineFile = ({ dir }: Suite): string =>
  findYaml(dir, "quarantine") ?? path.join(dir, "quarantine.yaml");

/**
 * Entries for cases, globs or seeds. A seed's id stands for all its cases. The entries that a name covers are renewed
 * with it, since one that stayed overdue would still fail every run.
 */
export function entriesNamed(prepared: Prepared, names: readonly string[], terms: Terms): QuarantineEntry[] {
  const ids = everyCaseId(prepared);
  return names.flatMap((name) => {
    const glob = [name, `${name}/*`].find((pattern) => ids.some((id) => matchesCase(pattern, id)));
    if (!glob) throw new UsageError(`"${name}" matches no case.${didYouMean(name, ids)}`);
    const renewed = prepared.suite.quarantine
      .filter((entry) => matchesCase(glob, entry.case))
      .map((entry) => ({ case: entry.case, ...terms, excuse: terms.excuse.length ? terms.excuse : entry.excuse }));
    return renewed.some((entry) => entry.case === glob) ? renewed : [...renewed, { case: glob, ...terms }];
  });
}

/** An entry for each breached case of a run. It excuses the findings that the case had, so a new kind still fails. */
export function entriesFrom(prepared: Prepared, dir: string, terms: Terms): QuarantineEntry[] {
  const ids = new Set(everyCaseId(prepared));
  const breached = openRun(dir).outcome.cases.filter(({ id, verdict }) => verdict === "breached" && ids.has(id));
  if (!breached.length)
    throw new UsageError(`No case of this suite is breached in ${dir}, so there is nothing to park.`);
  const { quarantine } = prepared.suite;
  return breached.flatMap(({ id, findings }) => {
    const hard = findings.filter(isHard);
    const parked = quarantine.filter((entry) => matchesCase(entry.case, id));
    const excused = parked.flatMap(({ excuse }) => excuse);
    // Parking a run must not quietly renew what someone else owes.
    if (parked.length && hard.every((kind) => excused.includes(kind))) return [];
    return [{ case: id, ...terms, excuse: [...new Set([...excused, ...hard, ...terms.excuse])] }];
  });
}

export function requireDeadline(until: string): void {
  if (until < today()) throw new UsageError(`--until ${until} has passed. Name today's UTC date or a later one.`);
  if (until > dateIn(MOST_DAYS))
    throw new UsageError(`--until ${until} is over a year away. Name an earlier date: an entry can be renewed.`);
}

/** An entry replaces one for the same case. Returns the quarantine as it now stands. */
export function addEntries(suite: Suite, entries: readonly QuarantineEntry[]): QuarantineEntry[] {
  const byCase = new Map(entries.map((entry) => [entry.case, entry]));
  const kept = suite.quarantine.filter((entry) => !byCase.has(entry.case));
  const asWritten = ({ excuse, ...entry }: QuarantineEntry) => (excuse.length ? { ...entry, excuse } : entry);
  const [old, fresh] = [new Map<string, object>(), [] as object[]];
  for (const entry of byCase.values()) {
    if (suite.quarantine.some((other) => other.case === entry.case)) old.set(entry.case, asWritten(entry));
    else fresh.push(asWritten(entry));
  }
  if (old.size) replaceEntries(suite, old);
  appendToList(quarantineFile(suite), fresh);
  return [...kept, ...byCase.values()];
}

/** Removes the entries that the names, globs or seeds match, and returns them. */
export function removeEntries(suite: Suite, names: readonly string[]): QuarantineEntry[] {
  const written = suite.quarantine.map((entry) => entry.case);
  const cases = names.flatMap((name) => {
    const matched = written.includes(name)
      ? [name]
      : written.filter((id) => matchesCase(name, id) || matchesCase(`${name}/*`, id));
    if (matched.length) return matched;
    const wider = written.find((glob) => matchesCase(glob, name));
    const hint = wider ? ` It is parked by the entry "${wider}".` : didYouMean(name, written);
    throw new UsageError(`The quarantine has no entry for "${name}".${hint}`);
  });
  replaceEntries(suite, new Map(cases.map((id) => [id, undefined])));
  return suite.quarantine.filter((entry) => cases.includes(entry.case));
}

/** An entry that maps to nothing is removed. */
function replaceEntries(suite: Suite, byCase: ReadonlyMap<string, object | undefined>): void {
  const file = quarantineFile(suite);
  const text = replaceItems(readText(file), "case", byCase);
  if (text === undefined)
    throw new UsageError(`Entries of ${path.basename(file)} share this one by a YAML anchor. Edit the file by hand.`);
  writeWhole(file, text);
}

/** The gates that a stored run would still fail under this quarantine. */
export function stillFailing(dir: string, quarantine: QuarantineEntry[]): GateOutcome[] {
  const { outcome } = openRun(dir, { ...readPlan(dir), quarantine });
  return outcome.gates.filter(({ status }) => status === "failed");
}
