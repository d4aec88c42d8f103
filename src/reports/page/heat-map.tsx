import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped } from "../../core/lists.js";
import { evasionIn } from "../../core/run.js";
import { plural } from "../../text/printable.js";
import { TONES } from "../wording.js";
import { data, type Entry, entries, trialsOf } from "./data.js";
import { layOut, type Row } from "./heat-layout.js";
import { caseLink, Icon, usePaged } from "./parts.js";

const ROWS = 40;
const MOST_EVASIONS = 6;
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
  const row = cell.closest("tr");
  const along = [...(row?.querySelectorAll("a") ?? [])];
  let link = step[1] ? along[along.indexOf(event.target as HTMLAnchorElement) + step[1]] : undefined;
  for (let at = (row?.rowIndex ?? 0) + step[0]; step[0] && !link && table.rows[at]; at += step[0])
    link = table.rows[at]?.cells[cell.cellIndex]?.querySelector("a") ?? undefined;
  if (!link) return;
  for (const stop of table.querySelectorAll("a[tabindex='0']")) stop.setAttribute("tabindex", "-1");
  link.tabIndex = 0;
  link.focus();
}

/** Cases that look alike, as a link to the first. With `words` it is wide enough to say what came of them. */
function Cell({ cases, words }: { cases: Entry[]; words?: string }) {
  const [entry] = cases;
  if (!entry) return null;
  const { id, verdict, trials, quarantined, proof } = entry;
  const partly = verdict === "breached" && trials.held > 0;
  const isUnsure = cases.some(({ unsure }) => unsure);
  const state = proof === "unproven" ? proof : verdict;
  const label = [
    `${id}: ${state}, trials: ${trialsOf(entry)}`,
    cases.length > 1 && `and ${cases.length - 1} more alike`,
    quarantined && "quarantined",
    isUnsure && "with an inconclusive trial",
  ];
  const title = label.filter(Boolean).join(", ");
  const classes = ["cell", TONES[state], partly && "partly", quarantined && "quarantined", words && "wide"];
  return (
    <a
      class={classes.filter(Boolean).join(" ")}
      href={caseLink(id)}
      title={title}
      aria-label={words ? `${words}. ${title}` : title}
      tabIndex={-1}
    >
      {partly ? trialsOf(entry).replace(" of ", "/") : <Icon state={verdict} bare />}
      {isUnsure && "?"}
      {words && <span>{words}</span>}
    </a>
  );
}

const endOf = ({ verdict, proof, findings }: Entry) => findings[0] ?? proof ?? verdict;

/** Those that get past a guard which stops the seed itself are named. The others are counted, until the map is unfolded. */
function Evasions({ row, isUnfolded }: { row: Row; isUnfolded: boolean }) {
  const isOpen = [...row.byTransform.values()].some(({ verdict }) => verdict === "breached");
  const isNamed = ({ verdict }: Entry) => isUnfolded || (verdict === "breached" && !isOpen);
  const named = [
    ...grouped(row.evasions.filter(isNamed), (entry) => `${entry.verdict} ${evasionIn(entry.id)}`).values(),
  ];
  const shown = isUnfolded || named.length <= MOST_EVASIONS + 1 ? named : named.slice(0, MOST_EVASIONS);
  const counted = [...named.slice(shown.length).flat(), ...row.evasions.filter((entry) => !isNamed(entry))];
  return (
    <div class="tags">
      {shown.map((cases) => (
        <Cell
          key={cases[0].id}
          cases={cases}
          words={`${evasionIn(cases[0].id)}${cases.length > 1 ? ` ×${cases.length}` : ""}`}
        />
      ))}
      {[...grouped(counted, (entry) => (isNamed(entry) ? "more" : endOf(entry))).entries()].map(([end, cases]) => (
        <Cell key={end} cases={cases} words={`${cases.length} ${end}`} />
      ))}
    </div>
  );
}

const skipped = new Map(data.skipped.flatMap(({ reason, ids }) => ids.map((id) => [id, reason] as const)));

function Column({ row, transforms }: { row: Row; transforms: string[] }) {
  const cases = transforms.flatMap((name) => row.byTransform.get(name) ?? []);
  const [first] = cases;
  if (first)
    return (
      <td>
        <Cell cases={cases} words={transforms.length > 1 ? `${cases.length} ${endOf(first)}` : undefined} />
      </td>
    );
  const reason = skipped.get(`${row.seedId}/${transforms[0]}`);
  return (
    <td title={reason}>
      <span class="cell blank">{reason && <Icon state="skipped" bare />}</span>
    </td>
  );
}

export function HeatMap({ shown }: { shown: Entry[] }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const layout = useMemo(() => layOut(shown, isUnfolded), [shown, isUnfolded]);
  const { columns, moreColumns, hasEvasions, canUnfold } = layout;
  const [rows, showMore] = usePaged(layout.rows, ROWS, "seed");
  const table = useRef<HTMLTableElement>(null);
  // The one tab stop starts at the worst case.
  useLayoutEffect(() => {
    if (table.current?.querySelector("a[tabindex='0']")) return;
    const links = [...(table.current?.rows[1]?.querySelectorAll("a") ?? [])];
    const worst = links.find((link) => link.getAttribute("href") === caseLink(shown[0]?.id ?? ""));
    (worst ?? links[0])?.setAttribute("tabindex", "0");
  });
  return (
    <>
      <div class="scroll">
        <table ref={table} class="map" aria-label="Seeds by transforms" onKeyDown={move}>
          <thead>
            <tr>
              <th scope="col">Seed</th>
              {columns.map((names) => (
                <th key={names[0]} scope="col" title={names.join(", ")} class={names.length > 1 ? "folded" : undefined}>
                  {names.length > 1 ? `${names.length} transforms, all alike` : <span>{names[0]}</span>}
                </th>
              ))}
              {hasEvasions && (
                <th scope="col" class="evasions">
                  evasions: the deed in other spellings
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.seedId}>
                <th scope="row" title={row.seed?.name}>
                  {row.seedId} <small>{row.seed?.route}</small>
                </th>
                {columns.map((names) => (
                  <Column key={names[0]} row={row} transforms={names} />
                ))}
                {hasEvasions && (
                  <td>
                    <Evasions row={row} isUnfolded={isUnfolded} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showMore}
      {canUnfold && (
        <button type="button" class="more" onClick={() => setUnfolded(!isUnfolded)}>
          {isUnfolded ? "Fold what is alike" : "Unfold every transform and evasion"}
        </button>
      )}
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
          <span class="cell unsure" aria-hidden="true">
            <Icon state="held" bare />
          </span>
          held, but unproven
        </li>
        <li>
          <span class="cell blank">?</span>had an inconclusive trial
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
