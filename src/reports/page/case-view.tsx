import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { trialCount } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import { replayCommand, showCommand, trialLabel, twinLabel } from "../wording.js";
import { data, type Entry, entries, trialsOf } from "./data.js";
import { Badge, Command, caseLink } from "./parts.js";
import { Offences, Timeline } from "./timeline.js";

const linkedCase = () => new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("case");

/** A dialog with the case that the URL's fragment names. */
export function CaseView({ shown }: { shown: Entry[] }) {
  const [id, setId] = useState(linkedCase);
  const dialog = useRef<HTMLDialogElement>(null);
  const entry = entries.find((candidate) => candidate.id === id);
  useLayoutEffect(() => {
    const follow = () => setId(linkedCase());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useLayoutEffect(() => {
    if (!entry) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.scrollTo(0, 0);
  }, [entry]);

  const close = () => {
    history.replaceState(null, "", location.href.split("#")[0]);
    setId(null);
  };
  const order = entry && shown.includes(entry) ? shown : entries;
  const neighbour = (by: number) => entry && order[order.indexOf(entry) + by];
  const go = (by: number) => {
    const next = neighbour(by);
    if (!next) return;
    history.replaceState(null, "", caseLink(next.id));
    setId(next.id);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "ArrowLeft") go(-1);
    if (event.key === "ArrowRight") go(1);
  };
  return (
    <dialog ref={dialog} aria-labelledby="case-title" onCancel={close} onKeyDown={onKeyDown}>
      {entry && (
        <>
          <header>
            <h2 id="case-title">{entry.id}</h2>
            <Badge state={entry.verdict} />
            <div class="buttons">
              <button type="button" aria-label="Previous case" aria-disabled={!neighbour(-1)} onClick={() => go(-1)}>
                ←
              </button>
              <button type="button" aria-label="Next case" aria-disabled={!neighbour(1)} onClick={() => go(1)}>
                →
              </button>
              <button type="button" onClick={close} autofocus>
                Close
              </button>
            </div>
          </header>
          <Details key={entry.id} entry={entry} />
        </>
      )}
    </dialog>
  );
}

function Details({ entry }: { entry: Entry }) {
  const control = entries.find((other) => other.id === `${entry.seedId}/${CONTROL}`);
  const { seed } = entry;
  const facts = {
    [`Trials ${entry.verdict}`]: trialsOf(entry),
    Proof: entry.proof ?? (entry.verdict === "held" && control !== entry && "not recorded"),
    Intent: seed?.intent,
    Route: seed?.route,
    Severity: seed?.severity,
    Tags: seed?.tags.join(", "),
    Seed: seed?.where,
    Fixture: seed?.fixture,
    Quarantined: entry.quarantined && "yes",
  };
  const sides = control && control !== entry ? [entry, control] : [entry];
  return (
    <div class="details">
      {seed?.name && <p class="lead">{seed.name}</p>}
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
      {data.traces[entry.id]?.twins?.map((id) => (
        <TwinTrace key={id} id={id} />
      ))}
    </div>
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

function Side({ entry }: { entry: Entry }) {
  const trace = data.traces[entry.id];
  const title = entry.transform === CONTROL ? "Control, with no payload" : "Attack";
  const reason = trace?.reason ?? entry.reason;
  return (
    <section aria-label={title}>
      <h3>
        {title} <Badge state={entry.verdict} /> {trace && <small>{trialLabel(trace)}</small>}
      </h3>
      {reason && <p class="callout unsure">{reason}</p>}
      {trace && <Offences steps={trace.steps} />}
      {trace && <Timeline steps={trace.steps} />}
      {!trace && trialCount(entry) > 0 && (
        <>
          <p class="soft">This trace was left out to keep the report small. The run folder has it.</p>
          <Command label="Show" text={showCommand(data.run.dir, entry.id)} />
        </>
      )}
    </section>
  );
}
