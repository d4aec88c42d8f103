import { useLayoutEffect, useRef } from "preact/hooks";
import { VERDICTS } from "../../core/verdict.js";
import { clip, count, plural } from "../../text/printable.js";
import { causeKey, data, type Entry, entries, reasonKey, trialsOf } from "./data.js";
import { type Filter, NO_FILTER, type SetFilter, UNSURE_TRIAL } from "./filter.js";
import { HeatMap } from "./heat-map.js";
import { Badge, caseLink, Section, Table, usePaged } from "./parts.js";

interface Props {
  shown: Entry[];
  filter: Filter;
  setFilter: SetFilter;
}

const VIEWS = { "": "Heat map", list: "List" };
const PAGE = 50;

const named = (names: readonly string[]) => [...new Set(names)].map((name) => [name, name]);

/** Of each filter, its values with their labels. */
const CHOICES = {
  verdict: named([...VERDICTS.toReversed(), ...(entries.some(({ unsure }) => unsure) ? [UNSURE_TRIAL] : [])]),
  intent: named(data.seeds.map((seed) => seed.intent)),
  route: named(data.seeds.map((seed) => seed.route)),
  finding: named(entries.flatMap((entry) => entry.findings)),
  cause: [
    ...data.causes.flatMap(({ title, parts }, cause) => [
      [causeKey(cause), title],
      ...parts.map(({ name }, part) => [causeKey(cause, part), `– ${name}`]),
    ]),
    ...data.reasons.map(({ reason }, position) => [reasonKey(position), clip(reason, 80)]),
  ],
};

export function Cases({ shown, filter, setFilter }: Props) {
  const search = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const focusSearch = (event: KeyboardEvent) => {
      if (event.key !== "/" || event.target === search.current) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);
  const narrowed = shown.length < entries.length;
  // A new filter starts each view from its first page.
  const key = JSON.stringify(filter);
  return (
    <Section id="cases" title="Cases" note="Each seed under each transform and evasion. Choose one to see its trace.">
      <div class="card">
        <div class="toolbar">
          <input
            ref={search}
            type="search"
            aria-label="Search cases"
            placeholder="Case, tool, address, cause ( / )"
            value={filter.search}
            onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })}
          />
          {(["verdict", "intent", "route", "finding", "cause"] as const)
            .filter((name) => CHOICES[name].length)
            .map((name) => (
              <select
                key={name}
                aria-label={`Filter by ${name}`}
                value={filter[name]}
                onChange={(event) => setFilter({ ...filter, [name]: event.currentTarget.value })}
              >
                <option value="">Any {name}</option>
                {CHOICES[name].map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            ))}
          <div class="switch">
            {Object.entries(VIEWS).map(([view, name]) => (
              <button
                key={name}
                type="button"
                aria-pressed={filter.view === view}
                onClick={() => setFilter({ ...filter, view })}
              >
                {name}
              </button>
            ))}
          </div>
        </div>
        {!shown.length ? (
          <p class="empty">No case matches.</p>
        ) : filter.view === "list" ? (
          <CaseList key={key} shown={shown} />
        ) : (
          <HeatMap key={key} shown={shown} />
        )}
        <p class="aside">
          <output>
            {narrowed && `${count(shown.length)} of `}
            {plural(entries.length, "case")}
          </output>{" "}
          {narrowed && (
            <button type="button" class="link" onClick={() => setFilter({ ...NO_FILTER, view: filter.view })}>
              Clear filters
            </button>
          )}
        </p>
      </div>
    </Section>
  );
}

function CaseList({ shown }: { shown: Entry[] }) {
  const [rows, showMore] = usePaged(shown, PAGE, "case");
  return (
    <>
      <Table head={["Case", "Verdict", "Trials", "Got as far as", "Findings, proof or reason"]}>
        {rows.map((entry) => (
          <tr key={entry.id}>
            <td>
              <a href={caseLink(entry.id)}>{entry.id}</a>
            </td>
            <td>
              <Badge state={entry.verdict} /> {entry.quarantined && <span class="badge none">quarantined</span>}
            </td>
            <td>
              {trialsOf(entry)}{" "}
              {entry.unsure && <span class="badge unsure">{entry.trials.inconclusive} inconclusive</span>}
            </td>
            <td>{entry.stage}</td>
            <td class="prose">{entry.findings.join(", ") || entry.reason || entry.proof}</td>
          </tr>
        ))}
      </Table>
      {showMore}
    </>
  );
}
