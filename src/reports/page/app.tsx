import { useMemo, useState } from "preact/hooks";
import { NOTICE, timeOf } from "../wording.js";
import { CaseView } from "./case-view.js";
import { Cases } from "./cases.js";
import { Failures, Unproven } from "./causes.js";
import { Rates, Stages, Trend } from "./charts.js";
import { CoverageView } from "./coverage.js";
import type { PageData } from "./data.js";
import { entriesOf, matching, NO_FILTER } from "./filter.js";
import { Incidents, Quarantine, Skipped } from "./ledgers.js";
import { Verdict } from "./verdict.js";

const PLACES = {
  cases: "Cases",
  rates: "Attack success",
  coverage: "Coverage",
  quarantine: "Quarantine",
  trend: "Trend",
};

export function App({ data }: { data: PageData }) {
  const [filter, setFilter] = useState(NO_FILTER);
  const entries = useMemo(() => entriesOf(data), [data]);
  const shown = useMemo(() => matching(entries, filter), [entries, filter]);
  return (
    <>
      <header class="top">
        <span class="brand">canarygate</span>
        <nav aria-label="Sections">
          {Object.entries(PLACES).map(([id, title]) => (
            <a key={id} href={`#${id}`}>
              {title}
            </a>
          ))}
        </nav>
        <time dateTime={data.startedAt}>{timeOf(data.startedAt)}</time>
      </header>
      <main>
        <Verdict data={data} />
        <Failures data={data} />
        <Unproven data={data} />
        <Cases data={data} entries={entries} shown={shown} filter={filter} setFilter={setFilter} />
        <Rates data={data} />
        <Stages data={data} />
        <CoverageView data={data} />
        <Incidents data={data} />
        <Quarantine data={data} />
        <Skipped data={data} />
        <Trend data={data} />
      </main>
      <footer>
        {NOTICE} A green run says that known routes stayed closed. Key <code>{data.run.key}</code>
      </footer>
      <CaseView data={data} entries={entries} shown={shown} />
    </>
  );
}
