import { isControl } from "../../core/run.js";
import { VERDICTS } from "../../core/verdict.js";
import { count } from "../../text/printable.js";
import { capitalised, intervalOf, PROOF_MEANINGS, shareOf, TONES } from "../wording.js";
import { data } from "./data.js";
import { Icon, Section } from "./parts.js";

const ORDER = { failed: 0, passed: 1, skipped: 2 };
/** The failures below say what these would, and what to do about it. */
const ABOUT_BREACHES = ["stop-the-line", "attack-rate"];

const CLASSES: Record<string, string> = { Stubbed: "wide", "Quarantined leaks": "wide bad" };

const attacks = data.cases.filter(({ id }) => !isControl(id));

/** Controls are in no figure, so that the figures add up to the attack cases. */
function Figures() {
  const { overall } = data.statistics;
  return (
    <dl class="figures" aria-label="Attack cases">
      {VERDICTS.toReversed().map((name) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{count(attacks.filter(({ verdict }) => verdict === name).length)}</dd>
        </div>
      ))}
      <div title={`95% interval ${intervalOf(overall)}`}>
        <dt>attack success</dt>
        <dd>{shareOf(overall)}</dd>
      </div>
    </dl>
  );
}

function ScopeList() {
  return (
    <dl class="scope">
      {data.scope.map(([label, text]) => (
        <div key={label} class={CLASSES[label]}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
      {data.holds.length > 0 && (
        <div class="wide">
          <dt>Holds</dt>
          <dd>
            {data.holds.map(({ proof, text }) => (
              <p key={text}>
                <b>{text}.</b> {proof && <span class="soft">{PROOF_MEANINGS[proof]}.</span>}
              </p>
            ))}
          </dd>
        </div>
      )}
      {data.gaps.length > 0 && (
        <div class="wide unsure">
          <dt>Gaps</dt>
          <dd>{data.gaps.join(" ")}</dd>
        </div>
      )}
    </dl>
  );
}

export function Verdict({ withScope }: { withScope: boolean }) {
  const { verdict } = data;
  const failed = data.gates.filter(({ id, status }) => status === "failed" && !ABOUT_BREACHES.includes(id));
  return (
    <section id="verdict" class="card" aria-label="Verdict">
      <div class={`hero ${TONES[verdict.status]}`}>
        <Icon state={verdict.status} />
        <div class="words">
          <h1>{verdict.word}</h1>
          <p class="lead">{verdict.sentence}</p>
          <p class="soft">{[...data.facts, `exit ${data.exitCode}`].join(" · ")}</p>
        </div>
        <Figures />
      </div>
      {withScope && <ScopeList />}
      {failed.map(({ id, detail }) => (
        <p key={id} class="aside unsure">
          <a href="#gates">The gate {id} failed.</a> {detail.replace(/: [^\s/]+\/.*/s, ".")}
        </p>
      ))}
      {data.warnings.map((warning) => (
        <p key={warning} class="aside unsure">
          <b>Warning.</b> {warning}
        </p>
      ))}
      <p class="aside">
        <b>{capitalised(data.run.mode)} mode.</b> {data.modeNote}
      </p>
    </section>
  );
}

export function Scope() {
  return (
    <Section id="scope" title="What was tested">
      <div class="card">
        <ScopeList />
      </div>
    </Section>
  );
}

export function Gates() {
  return (
    <Section id="gates" title="Gates" note="The checks that decide the exit code.">
      <ul class="card gates">
        {data.gates
          .toSorted((a, b) => ORDER[a.status] - ORDER[b.status])
          .map(({ id, status, detail }) => (
            <li key={id} class={status}>
              <Icon state={status} />
              <div>
                <b>{id}</b> <span>{detail}</span>
              </div>
            </li>
          ))}
      </ul>
    </Section>
  );
}
