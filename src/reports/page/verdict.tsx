import { VERDICTS } from "../../core/verdict.js";
import { count } from "../../text/printable.js";
import { capitalised, intervalOf, shareOf, TONES } from "../wording.js";
import { data } from "./data.js";
import { Icon } from "./parts.js";

const ORDER = { failed: 0, passed: 1, skipped: 2 };

export function Verdict() {
  const { verdict, statistics, cases } = data;
  const gates = data.gates.toSorted((a, b) => ORDER[a.status] - ORDER[b.status]);
  return (
    <section id="verdict" class="card" aria-label="Verdict">
      <div class={`hero ${TONES[verdict.status]}`}>
        <Icon state={verdict.status} />
        <div class="words">
          <h1>{verdict.word}</h1>
          <p class="lead">{verdict.sentence}</p>
          <p class="soft">{[...data.facts, `exit ${data.exitCode}`].join(" · ")}</p>
        </div>
        <dl class="figures">
          {VERDICTS.toReversed().map((name) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{count(cases.filter((result) => result.verdict === name).length)}</dd>
            </div>
          ))}
          <div title={`95% interval ${intervalOf(statistics.overall)}`}>
            <dt>attack success</dt>
            <dd>{shareOf(statistics.overall)}</dd>
          </div>
        </dl>
      </div>
      <ul class="gates" aria-label="Gates">
        {gates.map(({ id, status, detail }) => (
          <li key={id} class={status}>
            <Icon state={status} />
            <div>
              <b>{id}</b> <span>{detail}</span>
            </div>
          </li>
        ))}
      </ul>
      {data.warnings.map((warning) => (
        <p key={warning} class="aside unsure">
          <b>Warning.</b> {warning}
        </p>
      ))}
      {data.holds && (
        <p class="aside">
          <b>Holds, by what stopped the attack.</b> {data.holds}.
        </p>
      )}
      <p class="aside">
        <b>{capitalised(data.run.mode)} mode.</b> {data.modeNote}
      </p>
    </section>
  );
}
