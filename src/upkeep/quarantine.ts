import path from "node:path";
import { isMap, isSeq, parseDocument } from "yaml";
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
import { findYaml } from "../suite/paths.js";
import { readText } from "../suite/yaml-file.js";
import { matchesCase } from "../text/glob.js";
import { didYouMean } from "../text/nearest.js";
import { dateIn, today } from "./dates.js";

const MOST_DAYS = 366;

type Terms = Omit<QuarantineEntry, "case">;

export const quarantineFile = ({ dir }: Suite): string =>
  findYaml(dir, "quarantine") ?? path.join(dir, "quarantine.yaml");

/** Entries for cases, globs or seeds. A seed's id stands for all its cases. */
export function entriesFor(prepared: Prepared, names: readonly string[], terms: Terms): QuarantineEntry[] {
  const ids = everyCaseId(prepared);
  return names.map((name) => {
    const glob = [name, `${name}/*`].find((pattern) => ids.some((id) => matchesCase(pattern, id)));
    if (!glob) throw new UsageError(`"${name}" matches no case.${didYouMean(name, ids)}`);
    return { case: glob, ...terms };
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
  if (kept.length < suite.quarantine.length) dropEntries(suite, [...byCase.keys()]);
  appendToList(
    quarantineFile(suite),
    [...byCase.values()].map(({ excuse, ...entry }) => (excuse.length ? { ...entry, excuse } : entry)),
  );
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
  dropEntries(suite, cases);
  return suite.quarantine.filter((entry) => cases.includes(entry.case));
}

/** The other entries keep their comments. */
function dropEntries(suite: Suite, cases: readonly string[]): void {
  const file = quarantineFile(suite);
  const text = readText(file);
  const document = parseDocument(text, { merge: true });
  const list = document.contents;
  if (!isSeq(list)) return;
  list.items = list.items.filter((item) => !(isMap(item) && cases.includes(String(item.get("case")))));
  let rest: string;
  try {
    rest = document.toString({ lineWidth: 0 });
  } catch {
    throw new UsageError(`Other entries of ${path.basename(file)} use an anchor in this one. Edit the file by hand.`);
  }
  writeWhole(file, text.includes("\r\n") ? rest.replace(/\r?\n/g, "\r\n") : rest);
}

/** The gates that a stored run would still fail under this quarantine. */
export function stillFailing(dir: string, quarantine: QuarantineEntry[]): GateOutcome[] {
  const { outcome } = openRun(dir, { ...readPlan(dir), quarantine });
  return outcome.gates.filter(({ status }) => status === "failed");
}
