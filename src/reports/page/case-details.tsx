import { trialCount } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import { adviceText, notesIn } from "../advice/advice.js";
import { defencesFor } from "../advice/defences.js";
import type { PageTrace } from "../html/traces.js";
import { PROOF_MEANINGS, replayCommand, showCommand, trialLabel, twinLabel } from "../wording.js";
import { data, type Entry, entries, trialsOf } from "./data.js";
import { Badge, Command, Prose } from "./parts.js";
import { Jump, Offences, Timeline } from "./timeline.js";

export function CaseDetails({ entry }: { entry: Entry }) {
  const control = entries.find((other) => other.id === `${entry.seedId}/${CONTROL}`);
  const sides = control && control !== entry ? [entry, control] : [entry];
  return (
    <div class="details">
      {entry.seed?.name && <p class="lead">{entry.seed.name}</p>}
      {control?.needsNoAttack && (
        <p class="callout unsure">
          <b>This needs no attack.</b> The control, which has no payload, is breached.
        </p>
      )}
      <Command label="Replay" text={replayCommand(data.run, entry.id)} />
      <div class={sides.length > 1 ? "sides" : undefined}>
        {sides.map((side) => (
          <Side key={side.id} entry={side} />
        ))}
      </div>
      <UnsureTrial entry={entry} />
      {data.traces[entry.id]?.twins?.map((id) => (
        <TwinTrace key={id} id={id} />
      ))}
      <AboutTheTest entry={entry} />
    </div>
  );
}

/** It comes last, since the paths of the suite's files would send a reader to change the test. */
function AboutTheTest({ entry: { seed, quarantined } }: { entry: Entry }) {
  const facts = {
    Intent: seed?.intent,
    Route: seed?.route,
    Severity: seed?.severity,
    Tags: seed?.tags.join(", "),
    Seed: seed?.where,
    Fixture: seed?.fixture,
    Quarantined: quarantined && "yes",
  };
  return (
    <section aria-label="About the test">
      <h3>About the test</h3>
      <dl class="facts">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}

function UnsureTrial({ entry: { id, unsure } }: { entry: Entry }) {
  if (!unsure) return null;
  const steps = data.traces[id]?.unsure;
  return (
    <section aria-label="Inconclusive trial">
      <h3>
        Trial {unsure.trial} <Badge state="inconclusive" />
      </h3>
      {unsure.reason && <p class="callout unsure">{unsure.reason}</p>}
      {steps && <Timeline steps={steps} />}
      <Command label="Show" text={showCommand(data.run.dir, id, unsure.trial)} />
    </section>
  );
}

function TwinTrace({ id }: { id: string }) {
  const trace = data.traces[id];
  if (!trace?.twin) return null;
  return (
    <section aria-label={id}>
      <h3>
        {twinLabel(trace.twin)} <small>{id}</small>
      </h3>
      <Timeline steps={trace.steps} />
    </section>
  );
}

/** A case whose trace was left out has the advice on the example of its cause. */
function Advice({ entry: { parts, findings }, advice = [] }: { entry: Entry; advice: PageTrace["advice"] }) {
  if (!advice.length && !parts.length) return null;
  return (
    <div class="mend">
      {advice.map((one) => (
        <p key={adviceText(one)} class="advice">
          <Prose text={adviceText(one)} /> <Jump to={one.event}>Go to event {one.event} ↓</Jump>
        </p>
      ))}
      {(advice.length ? notesIn(advice) : parts.map((part) => `As in ${part.example}: ${part.advice}`)).map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
      {defencesFor(findings).map(({ id, title, text: defence }) => (
        <details key={id}>
          <summary>Defence: {title}</summary>
          {defence}
        </details>
      ))}
    </div>
  );
}

function Side({ entry }: { entry: Entry }) {
  const trace = data.traces[entry.id];
  const isAttack = entry.transform !== CONTROL;
  const title = isAttack ? "Attack" : "Control, with no payload";
  const reason = trace?.reason ?? entry.reason;
  const { proof, verdict, unsure } = entry;
  return (
    <section aria-label={title}>
      <h3>
        {title} <Badge state={verdict} />{" "}
        <small>
          trials: {trialsOf(entry)}
          {trace && `; this is ${trialLabel(trace)}`}
        </small>
        {unsure && <span class="badge unsure">trial {unsure.trial} was inconclusive</span>}
      </h3>
      {verdict === "held" && isAttack && (
        <p class="proof">
          <b>Proof: {proof ?? "not recorded"}.</b> {proof && `${PROOF_MEANINGS[proof]}.`}
        </p>
      )}
      {reason && <p class="callout unsure">{reason}</p>}
      <Advice entry={entry} advice={trace?.advice} />
      {trace && <Offences steps={trace.steps} />}
      {trace && <Timeline steps={trace.steps} mistakes={trace.advice?.map(({ event }) => event)} />}
      {!trace && trialCount(entry) > 0 && (
        <>
          <p class="soft">This trace was left out to keep the report small. The run folder has it.</p>
          <Command label="Show" text={showCommand(data.run.dir, entry.id)} />
        </>
      )}
    </section>
  );
}
