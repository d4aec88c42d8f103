import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { NOTICE, timeOf } from "../wording.js";
import { CaseView } from "./case-view.js";
import { Cases } from "./cases.js";
import { Failures, Reasons } from "./causes.js";
import { Rates, Stages, Trend } from "./charts.js";
import { data, matching, NO_FILTER } from "./data.js";
import { Coverage, Incidents, Quarantine, Reach, Skipped } from "./tables.js";
import { Verdict } from "./verdict.js";

const SECTIONS = {
  cases: "Cases",
  rates: "Attack success",
  coverage: "Coverage",
  quarantine: "Quarantine",
  trend: "Trend",
};

function App() {
  const [filter, setFilter] = useState(NO_FILTER);
  const shown = useMemo(() => matching(filter), [filter]);
  return (
    <>
      <header class="top">
        <span class="brand">canarygate</span>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([id, title]) => (
            <a key={id} href={`#${id}`}>
              {title}
            </a>
          ))}
        </nav>
        <time dateTime={data.startedAt}>{timeOf(data.startedAt)}</time>
      </header>
      <main>
        <Verdict />
        <Reach />
        <Failures />
        <Reasons state="inconclusive" />
        <Reasons state="unproven" />
        <Cases shown={shown} filter={filter} setFilter={setFilter} />
        <Rates />
        <Stages />
        <Coverage />
        <Incidents />
        <Quarantine />
        <Skipped />
        <Trend />
      </main>
      <footer>
        {NOTICE} A green run says that known routes stayed closed. Key <code>{data.run.key}</code>
      </footer>
      <CaseView shown={shown} />
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
document.getElementById("plain")?.remove();
