import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../text/printable.js";
import { type State, TONES } from "../wording.js";

/** Each tone has a shape as well as a colour: a tick, a cross, a question mark and a dash. */
const SHAPES = {
  good: "M4.5 8.4l2.4 2.4 4.6-5.2",
  bad: "M5.2 5.2l5.6 5.6m0-5.6l-5.6 5.6",
  unsure: "M5.9 6.2a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.7-1.1 1.4M8 11.7v.1",
  none: "M5 8h6",
};

export function Icon({ state, bare }: { state: State; bare?: boolean }) {
  return (
    <svg class={bare ? "icon" : `icon disc ${TONES[state]}`} viewBox="0 0 16 16" role="img" aria-label={state}>
      <path d={SHAPES[TONES[state]]} />
    </svg>
  );
}

export function Badge({ state }: { state: State }) {
  return (
    <span class={`badge ${TONES[state]}`}>
      <span aria-hidden="true">
        <Icon state={state} bare />
      </span>
      {state}
    </span>
  );
}

export function Section(props: { id: string; title: string; note?: string; children: ComponentChildren }) {
  return (
    <section id={props.id} aria-labelledby={`${props.id}-title`}>
      <header>
        <h2 id={`${props.id}-title`}>{props.title}</h2>
        {props.note && <p>{props.note}</p>}
      </header>
      {props.children}
    </section>
  );
}

/** A sentence of ours, in which a name between backticks is code. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}</>;
}

export function Table({ head, children }: { head: string[]; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: on a narrow screen it scrolls, which needs the keyboard too
    <div class="scroll" tabIndex={0}>
      <table class="rows">
        <thead>
          <tr>
            {head.map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** The first rows of a long list, and a button that doubles their number. */
export function usePaged<T>(rows: T[], atFirst: number, noun: string) {
  const [most, setMost] = useState(atFirst);
  const button = rows.length > most && (
    <button type="button" class="more" onClick={() => setMost(most * 2)}>
      Show more ({plural(rows.length - most, noun)} left)
    </button>
  );
  return [rows.slice(0, most), button] as const;
}

export function Command({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => setCopied(undefined),
    );
  return (
    <div class="command">
      <span>{label}</span>
      <code>{text}</code>
      {navigator.clipboard && (
        <button type="button" onClick={copy}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}

export const caseLink = (id: string) => `#case=${encodeURIComponent(id).replaceAll("%2F", "/")}`;
