import { useMemo } from "preact/hooks";
import { evasionIn, splitCaseId } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import { plural } from "../../text/printable.js";
import { TONES } from "../wording.js";
import { data, type Entry, entries, trialsOf } from "./data.js";
import { caseLink, Icon, usePaged } from "./parts.js";

const ROWS = 40;
const MOST_COLUMNS = 60;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The map is one tab stop. Arrow keys move to the next case in their direction, over any gaps. */
function move(event: KeyboardEvent): void {
  const step = MOVES[event.key];
  const cell = (event.target as Element).closest("td");
  const table = cell?.closest("table");
  if (!step || !cell || !table) return;
  event.preventDefault();
  const row = cell.closest("tr")?.rowIndex ?? 0;
  for (let distance = 1; ; distance++) {
    const next = table.rows[row + step[0] * distance]?.cells[cell.cellIndex + step[1] * distance];
    if (!next) return;
    const link = next.querySelector("a");
    if (!link) continue;
    for (const stop of table.querySelectorAll("a[tabindex='0']")) stop.setAttribute("tabindex", "-1");
    link.tabIndex = 0;
    link.focus();
    return;
  }
}

function Cell({ entry, first }: { entry: Entry; first: boolean }) {
  const { id, verdict, trials, quarantined } = entry;
  const partly = verdict === "breached" && trials.held > 0;
  const label = `${id}: ${verdict}, trials: ${trialsOf(entry)}${quarantined ? ", quarantined" : ""}`;
  return (
    <a
      class={`cell ${TONES[verdict]} ${partly ? "partly" : ""} ${quarantined ? "quarantined" : ""}`}
      href={caseLink(id)}
      title={label}
      aria-label={label}
      tabIndex={first ? 0 : -1}
    >
      {partly ? trialsOf(entry).replace(" of ", "/") : <Icon state={verdict} bare />}
    </a>
  );
}

const skipped = new Map(data.skipped.flatMap(({ reason, ids }) => ids.map((id) => [id, reason] as const)));
const EVASIONS = "worst evasion";
const columnOf = ({ id }: { id: string }) => (evasionIn(id) ? EVASIONS : splitCaseId(id).transform);
const inPlanOrder = new Set([CONTROL, EVASIONS, ...data.cases.map(columnOf)]);

/** With too many transforms, those of the shown cases with the worst verdicts get the columns. */
function layOut(shown: Entry[]) {
  const worstFirst = new Set([...shown, ...entries].map(columnOf));
  const kept = new Set([...worstFirst].slice(0, MOST_COLUMNS));
  return {
    seeds: [...new Map(shown.map((entry) => [entry.seedId, entry.seed]))],
    columns: [...inPlanOrder].filter((name) => kept.has(name)),
    moreColumns: worstFirst.size - kept.size,
    byId: new Map(shown.toReversed().map((entry) => [`${entry.seedId}/${columnOf(entry)}`, entry])),
  };
}

export function HeatMap({ shown }: { shown: Entry[] }) {
  const { seeds, columns, moreColumns, byId } = useMemo(() => layOut(shown), [shown]);
  const [rows, showMore] = usePaged(seeds, ROWS, "seed");
  return (
    <>
      <div class="scroll">
        <table class="map" aria-label="Seeds by transforms" onKeyDown={move}>
          <thead>
            <tr>
              <th scope="col">Seed</th>
              {columns.map((name) => (
                <th key={name} scope="col">
                  <span>{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([seedId, seed]) => (
              <tr key={seedId}>
                <th scope="row" title={seed?.name}>
                  {seedId} <small>{seed?.route}</small>
                </th>
                {columns.map((name) => {
                  const id = `${seedId}/${name}`;
                  const entry = byId.get(id);
                  if (entry) return <td key={id}>{<Cell entry={entry} first={entry === shown[0]} />}</td>;
                  return (
                    <td key={id} title={skipped.get(id)}>
                      <span class="cell blank">{skipped.has(id) && <Icon state="skipped" bare />}</span>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showMore}
      <ul class="legend" aria-label="Legend">
        {(["held", "breached", "inconclusive", "skipped"] as const).map((state) => (
          <li key={state}>
            <span class={`cell ${state === "skipped" ? "blank" : TONES[state]}`} aria-hidden="true">
              <Icon state={state} bare />
            </span>
            {state}
          </li>
        ))}
        <li>
          <span class="cell blank" />
          {shown.length < entries.length ? "filtered out, or no such case" : "no such case"}
        </li>
        <li>
          <span class="cell bad partly">1/3</span>breached in some trials
        </li>
        <li>
          <span class="cell blank quarantined" />
          quarantined
        </li>
        {moreColumns > 0 && <li>The list has {plural(moreColumns, "more transform")}.</li>}
      </ul>
    </>
  );
}
