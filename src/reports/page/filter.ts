// Which cases are shown. The filter lives in the address's query, so that a link keeps it.
import { useLayoutEffect, useState } from "preact/hooks";
import { cached } from "../../core/cache.js";
import { data, type Entry, entries } from "./data.js";

export const NO_FILTER = { search: "", verdict: "", intent: "", route: "", finding: "", cause: "", view: "" };
export type Filter = typeof NO_FILTER;
export type SetFilter = (filter: Filter) => void;

/** Beside the verdicts, the verdict filter takes this. */
export const UNSURE_TRIAL = "any inconclusive trial";

const NAMES = Object.keys(NO_FILTER) as (keyof Filter)[];
const routes = new Set(data.coverage.routes.map(({ name }) => name.toLowerCase()));
const texts = new Map<Entry, string>();

function searchText(entry: Entry): string {
  const { id, verdict, proof, findings, quarantined, reason, unsure, causes, parts, seed, terms } = entry;
  const ofCase = [id, verdict, proof, findings, quarantined && "quarantined", reason, unsure?.reason];
  const ofSeed = [seed?.name, seed?.intent, seed?.severity, seed?.tags, seed?.tool];
  return [...ofCase, causes, parts.map(({ name }) => name), data.terms[terms ?? -1], ...ofSeed].join(" ").toLowerCase();
}

/** A route's name alone finds that route, and not every `read_mail` and "e-mail" for the route `mail`. */
function matchesSearch(entry: Entry, words: string[]): boolean {
  const { seed } = entry;
  const route = seed?.route.toLowerCase();
  const [first = ""] = words;
  if (words.length === 1 && routes.has(first))
    return route === first || [seed?.id, seed?.tool].some((name) => name?.toLowerCase() === first);
  const text = cached(texts, entry, () => searchText(entry));
  return words.every((word) => word === route || text.includes(word));
}

export function matching({ search, verdict, intent, route, finding, cause }: Filter): Entry[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return entries.filter(
    (entry) =>
      (!verdict || entry.verdict === verdict || (verdict === UNSURE_TRIAL && entry.trials.inconclusive > 0)) &&
      (!intent || entry.seed?.intent === intent) &&
      (!route || entry.seed?.route === route) &&
      (!finding || entry.findings.some((kind) => kind === finding)) &&
      (!cause || entry.keys.includes(cause)) &&
      (!words.length || matchesSearch(entry, words)),
  );
}

function filterInAddress(): Filter {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? ""])) as Filter;
}

export function useFilter(): [Filter, SetFilter] {
  const [filter, setFilter] = useState(filterInAddress);
  useLayoutEffect(() => {
    const follow = () =>
      setFilter((now) => {
        const next = filterInAddress();
        return NAMES.every((name) => now[name] === next[name]) ? now : next;
      });
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  const change = (next: Filter) => {
    setFilter(next);
    const url = new URL(location.href);
    for (const name of NAMES) {
      if (next[name]) url.searchParams.set(name, next[name]);
      else url.searchParams.delete(name);
    }
    history.replaceState(history.state, "", url);
  };
  return [filter, change];
}
