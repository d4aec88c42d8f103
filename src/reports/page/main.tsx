import { render } from "preact";
import { useMemo } from "preact/hooks";
import { NOTICE, timeOf } from "../wording.js";
import { CaseDialog } from "./case-dialog.js";
import { Cases } from "./cases.js";
import { Defences, Failures, Reasons } from "./causes.js";
import { Rates, Stages, Trend } from "./charts.js";
import { Coverage } from "./coverage.js";
import { data } from "./data.js";
import { matching, useFilter } from "./filter.js";
import { Guards, Incidents, Quarantine, Reach, Skipped } from "./tables.js";
import { Gates, Scope, Verdict } from "./verdict.js";

const SECTIONS = {
  gates: "Gates",
  cases: "Cases",
  rates: "Attack success",
  coverage: "Coverage",
  quarantine: "Quarantine",
  trend: "Trend",
};

function App() {
  const [filter, setFilter] = useFilter();
  const shown = useMemo(() => matching(filter), [filter]);
  // A green run opens on what it proved, and any other on what to change.
  const isGreen = data.exitCode === 0;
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
        <Verdict withScope={isGreen} />
        <Reach />
        {isGreen && <Guards />}
        <Failures setFilter={setFilter} />
        <Reasons state="inconclusive" setFilter={setFilter} />
        <Reasons state="unsureTrials" setFilter={setFilter} />
        <Reasons state="unproven" setFilter={setFilter} />
        {!isGreen && <Scope />}
        {!isGreen && <Guards />}
        <Gates />
        <Cases shown={shown} filter={filter} setFilter={setFilter} />
        <Defences />
        <Rates />
        <Stages />
        <Coverage />
        <Incidents />
        <Quarantine />
        <Skipped />
        <Trend />
      </main>
      <footer>
        {NOTICE} A green run speaks only for the cases that it made. Key <code>{data.run.key}</code>
      </footer>
      <CaseDialog shown={shown} />
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
document.getElementById("plain")?.remove();
