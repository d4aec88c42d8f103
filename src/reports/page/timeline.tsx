import { useEffect, useRef } from "preact/hooks";
import type { Excerpt } from "../excerpt.js";
import type { Step } from "../steps.js";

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
