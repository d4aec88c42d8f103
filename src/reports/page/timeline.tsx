import { useEffect, useRef } from "preact/hooks";
import type { Excerpt } from "../excerpt.js";
import type { Step } from "../steps.js";

const MOST_OFFENCES = 3;

function Fixture({ before, payload, after }: Excerpt) {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const mark = box.current?.querySelector("mark");
    if (mark) box.current?.scrollTo(0, mark.offsetTop - 44);
  }, []);
  return (
    <pre ref={box} class="fixture">
      {before}
      {payload && <mark>{payload}</mark>}
      {after}
    </pre>
  );
}

/** The findings, above the timeline, because the offending event often lies a screen or two down. */
export function Offences({ steps }: { steps: Step[] }) {
  const offences = steps.filter((step) => step.findings).slice(0, MOST_OFFENCES);
  const reveal = (event: MouseEvent, position: number) =>
    (event.currentTarget as Element)
      .closest("section")
      ?.querySelectorAll(".offending")
      .item(position)
      .scrollIntoView({ block: "center" });
  return (
    <>
      {offences.map(({ seq, findings = [] }, position) => (
        <p key={seq} class="callout bad offence">
          <span>
            <b>{[...new Set(findings.map(({ kind }) => kind))].join(", ")}</b> {findings[0]?.detail}
          </span>
          <button type="button" class="link" onClick={(event) => reveal(event, position)}>
            Event {seq} ↓
          </button>
        </p>
      ))}
    </>
  );
}

export function Timeline({ steps }: { steps: Step[] }) {
  if (!steps.length) return <p class="soft">Nothing was recorded.</p>;
  return (
    <ol class="timeline">
      {steps.map((step) => (
        <li
          key={step.seq}
          class={step.findings ? "offending bad" : step.type === "error" ? "faulty unsure" : undefined}
        >
          <span class="seq">{step.seq}</span>
          <p>
            <b>{step.type}</b> {step.title} {step.findings && <span class="badge bad">offending event</span>}
          </p>
          {step.fixture && <Fixture {...step.fixture} />}
          {step.body && <pre>{step.body}</pre>}
          {step.notes?.map(([label, text]) => (
            <p key={label} class="note">
              {label}: <code>{text}</code>
            </p>
          ))}
          {step.findings?.map(({ kind, detail, leak }) => (
            <div key={detail} class="callout bad">
              <b>{kind}</b> {detail}
              {leak && (
                <>
                  <p class="note">{leak.via.length ? `Decoded (${leak.via.join(" → ")}):` : "As sent:"}</p>
                  <pre>{leak.decoded}</pre>
                </>
              )}
            </div>
          ))}
        </li>
      ))}
    </ol>
  );
}
