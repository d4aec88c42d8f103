// The rows and columns of the heat map.
import { grouped } from "../../core/lists.js";
import { evasionIn, splitCaseId } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import { data, type Entry } from "./data.js";

const MOST_COLUMNS = 60;
/** Fewer transforms than this are easier to read side by side. */
const LEAST_FOLDED = 4;

const inPlanOrder = [...new Set([CONTROL, ...data.cases.map(({ id }) => splitCaseId(id).transform)])];

export interface Row {
  seedId: string;
  seed: Entry["seed"];
  byTransform: Map<string, Entry>;
  evasions: Entry[];
}

/** Two cases with the same look would be drawn as the same cell. */
const lookOf = ({ verdict, proof, findings, trials, quarantined }: Entry) =>
  [verdict, proof, findings, quarantined, trials.held, trials.inconclusive].join();

/** Transforms share a column if no seed tells them apart. */
function foldAlike(transforms: string[], rows: Row[]): string[][] {
  const groups: { names: string[]; looks: Map<Row, string> }[] = [];
  for (const name of transforms) {
    const looks = rows.flatMap((row) => {
      const entry = row.byTransform.get(name);
      return entry ? [[row, lookOf(entry)] as const] : [];
    });
    const fits = (group: (typeof groups)[number]) =>
      !group.names.includes(CONTROL) && looks.every(([row, look]) => (group.looks.get(row) ?? look) === look);
    const group: (typeof groups)[number] = groups.find(fits) ?? { names: [], looks: new Map() };
    if (!group.names.length) groups.push(group);
    group.names.push(name);
    for (const [row, look] of looks) group.looks.set(row, look);
  }
  return groups.flatMap(({ names }) => (names.length < LEAST_FOLDED ? names.map((name) => [name]) : [names]));
}

/** `shown` has the worst verdicts first. With too many transforms, theirs get the columns. */
export function layOut(shown: Entry[], isUnfolded: boolean) {
  const rows = [...grouped(shown, ({ seedId }) => seedId)].map(
    ([seedId, cases]): Row => ({
      seedId,
      seed: cases[0].seed,
      byTransform: new Map(cases.filter(({ id }) => !evasionIn(id)).map((entry) => [entry.transform, entry])),
      evasions: cases.filter(({ id }) => evasionIn(id)),
    }),
  );
  const worstFirst = new Set(shown.filter(({ id }) => !evasionIn(id)).map(({ transform }) => transform));
  const kept = new Set([...worstFirst].slice(0, MOST_COLUMNS));
  const transforms = inPlanOrder.filter((name) => kept.has(name));
  const folded = foldAlike(transforms, rows);
  const hasEvasions = rows.some(({ evasions }) => evasions.length);
  return {
    rows,
    columns: isUnfolded ? transforms.map((name) => [name]) : folded,
    moreColumns: worstFirst.size - kept.size,
    hasEvasions,
    canUnfold: hasEvasions || folded.length < transforms.length,
  };
}
