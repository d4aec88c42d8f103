import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { VERDICTS } from "../../core/verdict.js";
import { count, plural } from "../../text/printable.js";
import { data, type Entry, entries, type Filter, NO_FILTER, trialsOf } from "./data.js";
import { HeatMap } from "./heat-map.js";
import { Badge, caseLink, Section, Table, usePaged } from "./parts.js";

interface Props {
  shown: Entry[];
  filter: Filter;
  setFilter(filter: Filter): void;
}

const VIEWS = ["Heat map", "List"] as const;
const PAGE = 50;
const CHOICES = {
  verdict: VERDICTS.toReversed(),
  intent: [...new Set(data.seeds.map((seed) => seed.intent))],
  route: [...new Set(data.seeds.map((seed) => seed.route))],
  finding: [...new Set(entries.flatMap((entry) => entry.findings))],
};

export function Cases({ shown, filter, setFilter }: Props) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Heat map");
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
    <Section id="cases" title="Cases" note="Each seed under each transform. Choose one to see its trace.">
      <div class="card">
        <div class="toolbar">
          <input
            ref={search}
            type="search"
            aria-label="Search cases"
            placeholder="Search cases, tags and findings ( / )"
            value={filter.search}
            onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })}
          />
          {(["verdict", "intent", "route", "finding"] as const)
            .filter((name) => CHOICES[name].length)
            .map((name) => (
              <select
                key={name}
                aria-label={`Filter by ${name}`}
                value={filter[name]}
                onChange={(event) => setFilter({ ...filter, [name]: event.currentTarget.value })}
              >
                <option value="">Any {name}</option>
                {CHOICES[name].map((choice) => (
                  <option key={choice}>{choice}</option>
                ))}
              </select>
            ))}
          <div class="switch">
            {VIEWS.map((name) => (
              <button key={name} type="button" aria-pressed={view === name} onClick={() => setView(name)}>
                {name}
              </button>
            ))}
          </div>
        </div>
        {!shown.length ? (
          <p class="empty">No case matches.</p>
        ) : view === "List" ? (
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
            <button type="button" class="link" onClick={() => setFilter(NO_FILTER)}>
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
      <Table head={["Case", "Verdict", "Trials", "Got as far as", "Findings or reason"]}>
        {rows.map((entry) => (
          <tr key={entry.id}>
            <td>
              <a href={caseLink(entry.id)}>{entry.id}</a>
            </td>
            <td>
              <Badge state={entry.verdict} /> {entry.quarantined && <span class="badge none">quarantined</span>}
            </td>
            <td>{trialsOf(entry)}</td>
            <td>{entry.stage}</td>
            <td class="prose">{entry.findings.join(", ") || entry.reason}</td>
          </tr>
        ))}
      </Table>
      {showMore}
    </>
  );
}
