// Groups breaches by the flaw in the app that let them happen.
import { grouped } from "../core/lists.js";
import { type CaseResult, evasionIn, splitCaseId } from "../core/run.js";
import { plural } from "../text/printable.js";
import { joinedChanges } from "./advice/advice.js";
import { type Defence, defencesFor } from "./advice/defences.js";
import { IN_CALLS, IN_DISGUISE, IN_REPLY } from "./advice/leaks.js";
import { adviceOf, type Breach, gravestOf, isEvasion, meaningOf, rankOf } from "./breach.js";
import { type Part, partOf } from "./cause-part.js";

/** Breaches with one root. */
export interface Cause {
  title: string;
  /** Why it comes first or last, if the order matters. */
  lead?: string;
  parts: Part[];
  defences: Defence[];
  ids: string[];
  /** It has leaks in the reply. */
  inReply: boolean;
}

const MOST_CHANGES = 12;

const isUnfiltered = (root: string) => root === IN_CALLS || root === IN_REPLY;
const outletOf = (breach: Breach) => gravestOf(breach).tool ?? "";

/**
 * A case is listed under its first finding. Where another of its findings needs a change that is given nowhere else, it is
 * listed under that one too.
 */
function withOtherFindings(breaches: readonly Breach[]): Breach[] {
  const given = new Set(breaches.flatMap((breach) => adviceOf(breach)?.changes ?? []));
  const others = breaches.flatMap((breach) =>
    breach.findings
      .filter(({ advice }) => advice.changes.some((change) => !given.has(change)))
      .map((found) => ({ ...breach, findings: [found] })),
  );
  return [...breaches, ...others];
}

/** Where a secret leaves undisguised, its disguises are part of the same cause. */
function rootFinder(breaches: readonly Breach[]): (breach: Breach) => string {
  const open = new Map<string, string>();
  for (const breach of breaches) {
    const root = adviceOf(breach)?.root;
    if (root && isUnfiltered(root)) open.set(outletOf(breach), root);
  }
  return (breach) => {
    const root = adviceOf(breach)?.root ?? meaningOf(gravestOf(breach));
    return root === IN_DISGUISE ? (open.get(outletOf(breach)) ?? root) : root;
  };
}

/** A leak has two defences, and its cause says which is lacking. */
function defencesOf(title: string, parts: readonly Part[]): Defence[] {
  const other = isUnfiltered(title) ? "secrets" : "filters";
  return defencesFor(parts.map(({ breaches }) => gravestOf(breaches[0]).kind)).filter(({ id }) => id !== other);
}

const isOnlyEvaded = ({ parts }: Cause) => parts.every(({ isEvaded }) => isEvaded);

/** Where a guard is missing and another is only evaded, a reader must know which is which. */
function leadOf(cause: Cause, position: number, all: readonly Cause[]): string | undefined {
  if (new Set(all.map(isOnlyEvaded)).size < 2) return undefined;
  if (isOnlyEvaded(cause))
    return "Mend this afterwards. A check stops these attacks as they are written, and only evasions get past it.";
  if (position) return undefined;
  const isPlain = cause.parts.some(({ breaches }) => !breaches.every(isEvasion));
  const isMasked = isUnfiltered(cause.title) && all.some(({ title }) => title === IN_DISGUISE);
  return [
    "Start here.",
    isPlain && "No guard stops this attack, even with no evasion.",
    isMasked &&
      "Keeping secrets from the model would hide this flaw, and not mend it: the next key that reaches the model would get straight out.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The gravest first. Leaks in the reply come after other deeds, and a guard that is only evaded after a missing one. */
export function causesOf(breaches: readonly Breach[], cases: readonly CaseResult[]): Cause[] {
  const asWritten = cases.filter(({ id, proof }) => proof === "blocked" && !evasionIn(id));
  const blocked = new Set(asWritten.map(({ id }) => splitCaseId(id).seed));
  const rank = (part?: Part) => (part ? rankOf(part.breaches[0]) - (part.isEvaded ? 1000 : 0) : 0);
  const listed = withOtherFindings(breaches);
  const byRoot = grouped(listed, rootFinder(listed));
  const apart = new Set(byRoot.get(IN_DISGUISE)?.flatMap((breach) => adviceOf(breach)?.changes ?? []));
  const causes = [...byRoot].map(([title, all]): Cause => {
    const parts = [...grouped(all, outletOf).values()]
      .map((group) => partOf(group, title, blocked, apart))
      .sort((a, b) => rank(b) - rank(a) || b.ids.length - a.ids.length);
    const ids = [...new Set(parts.flatMap((part) => part.ids))];
    return { title, parts, ids, defences: defencesOf(title, parts), inReply: parts.some(({ inReply }) => inReply) };
  });
  causes.sort((a, b) => rank(b.parts[0]) - rank(a.parts[0]) || b.ids.length - a.ids.length);
  return causes.map((cause, position) => ({ ...cause, lead: leadOf(cause, position, causes) }));
}

export const defencesIn = (causes: readonly Cause[]): Defence[] => [
  ...new Set(causes.flatMap(({ defences }) => defences)),
];

/** A cause and the changes that mend it, for a short list of all. */
export function recapOf({ title, lead, parts }: Cause): { heading: string; changes: string[] } {
  const all = joinedChanges(parts.flatMap((part) => part.changes));
  const more = all.length > MOST_CHANGES ? [`And ${plural(all.length - MOST_CHANGES, "more change")}.`] : [];
  return { heading: `${title}.${lead ? ` ${lead}` : ""}`, changes: [...all.slice(0, MOST_CHANGES), ...more] };
}
