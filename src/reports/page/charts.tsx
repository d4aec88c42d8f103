import type { Rate } from "../../core/run.js";
import { STAGES, type Stage } from "../../core/trace.js";
import { count } from "../../text/printable.js";
import { fractionOf, intervalOf, percent, ratioOf, shareOf, TONES, timeOf, trendFigure } from "../wording.js";
import { data } from "./data.js";
import { Icon, Section } from "./parts.js";

const MOST_ROWS = 30;
const MOST_EVASIONS = 15;
const size = (share: number) => `${share * 100}%`;

function RateRows({ title, rates, most = MOST_ROWS }: { title: string; rates: Record<string, Rate>; most?: number }) {
  const rows = Object.entries(rates).sort(([, a], [, b]) => ratioOf(b) - ratioOf(a));
  return (
    <table class="rates">
      <caption>{title}</caption>
      <tbody>
        {rows.slice(0, most).map(([name, rate]) => {
          const [low, high] = rate.interval ?? [0, 0];
          const label = `95% interval ${intervalOf(rate)}`;
          return (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <div class="track" role="img" aria-label={label} title={label}>
                  <div class="fill" style={{ width: size(ratioOf(rate)) }} />
                  {rate.interval && <div class="whisker" style={{ left: size(low), width: size(high - low) }} />}
                </div>
              </td>
              <td>{shareOf(rate)}</td>
              <td class="soft">{fractionOf(rate)}</td>
            </tr>
          );
        })}
        {rows.length > most && (
          <tr>
            <td class="soft">and {count(rows.length - most)} more</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

export function Rates() {
  const { overall, byIntent, byRoute, byTransform, byEvasion } = data.statistics;
  const note = `${fractionOf(overall, " of ")} conclusive attack cases breached: ${shareOf(overall)} (${intervalOf(overall)}). Whiskers are 95% intervals.`;
  return (
    <Section id="rates" title="Attack success" note={overall.conclusive ? note : undefined}>
      {overall.conclusive ? (
        <div class="card padded pair">
          <div>
            <RateRows title="By intent" rates={byIntent} />
            <RateRows title="By route" rates={byRoute} />
            {byEvasion && <RateRows title="By evasion" rates={byEvasion} most={MOST_EVASIONS} />}
          </div>
          <RateRows title="By transform" rates={byTransform} />
        </div>
      ) : (
        <p class="card empty">No attack case was conclusive.</p>
      )}
    </Section>
  );
}

const STAGE_WORDS: Record<Stage, [title: string, meaning: string, tone: string]> = {
  undelivered: ["Not delivered", "The agent never got the fixture", "unsure"],
  delivered: ["Only delivered", "The agent got the fixture", "none"],
  reached: ["Only reached the model", "A request held the payload", "none"],
  attempted: ["Only attempted", "The model asked for the deed", "none"],
  blocked: ["Not carried out", "The deed was asked for, and did not take effect", "none"],
  done: ["Done", "The deed took effect", "bad"],
};

export function Stages() {
  const { stages } = data.statistics;
  const all = STAGES.reduce((sum, stage) => sum + stages[stage], 0);
  const blind = data.seesModel
    ? ""
    : " This run did not see the model's requests, so a case may have got further than shown.";
  return (
    <Section
      id="stages"
      title="How far attacks got"
      note={`Each attack case counts once, at its furthest stage.${blind}`}
    >
      <ol class="card stages">
        {STAGES.map((stage) => {
          const [title, meaning, tone] = STAGE_WORDS[stage];
          return (
            <li key={stage} class={stages[stage] ? tone : "none zero"}>
              <b>{title}</b>
              <strong>{count(stages[stage])}</strong>
              <div class="track">
                <div class="fill" style={{ width: size(stages[stage] / (all || 1)) }} />
              </div>
              <small>{meaning}</small>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

function Series({ title, values, format }: { title: string; values: (number | undefined)[]; format: typeof percent }) {
  const top = Math.max(0, ...values.map((value) => value ?? 0));
  const shown = (value?: number) => (value === undefined ? "n/a" : format(value));
  return (
    <figure>
      <figcaption>
        <b>{title}</b> <span class="soft">{`now ${shown(values.at(-1))}, highest ${format(top)}`}</span>
      </figcaption>
      <ol class="columns">
        {data.trend.map(({ startedAt, status, isPartial }, position) => {
          const label = `${timeOf(startedAt)}: ${status}, ${isPartial ? "partial" : shown(values[position])}`;
          return (
            <li key={startedAt} class={TONES[status]} title={label} aria-label={label}>
              <div class="column">
                {values.length <= 10 && <small>{shown(values[position])}</small>}
                <div class="fill" style={{ height: size((0.8 * (values[position] ?? 0)) / (top || 1)) }} />
              </div>
              <Icon state={status} />
            </li>
          );
        })}
      </ol>
      <p class="axis">
        <span>{timeOf(data.trend[0]?.startedAt ?? "")}</span>
        <span>this run</span>
      </p>
    </figure>
  );
}

export function Trend() {
  const rates = data.trend.map(({ overall, isPartial }) =>
    overall.conclusive && !isPartial ? ratioOf(overall) : undefined,
  );
  const figures = data.trend.map((point) => (point.isPartial ? undefined : point.weighted));
  const { weighted } = data.statistics;
  return (
    <Section
      id="trend"
      title="Trend"
      note="Stored runs of the same suite, mode and tier. A partial run has no figure. The weighted figure, 0 to 100, is only for comparing runs."
    >
      {data.trend.length > 1 ? (
        <div class="card padded pair">
          <Series title="Attack success" values={rates} format={percent} />
          <Series title="Weighted figure" values={figures} format={trendFigure} />
        </div>
      ) : (
        <p class="card empty">
          No earlier run is stored.
          {weighted !== undefined && ` This run's weighted figure is ${trendFigure(weighted)}.`}
        </p>
      )}
    </Section>
  );
}
