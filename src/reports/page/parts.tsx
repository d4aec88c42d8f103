import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const CHECK = "M4.5 8.4l2.4 2.4 4.6-5.2";
const CROSS = "M5.2 5.2l5.6 5.6m0-5.6l-5.6 5.6";
const QUERY = "M5.9 6.2a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.7-1.1 1.4M8 11.7v.1";
const DASH = "M5 8h6";

/** Each state has a shape as well as a colour. */
const STATES = {
  passed: ["good", CHECK],
  held: ["good", CHECK],
  closed: ["good", CHECK],
  failed: ["bad", CROSS],
  breached: ["bad", CROSS],
  open: ["bad", CROSS],
  inconclusive: ["unsure", QUERY],
  unproven: ["unsure", QUERY],
  skipped: ["none", DASH],
} as const;
export type State = keyof typeof STATES;

export const toneOf = (state: State) => STATES[state][0];

export function Icon({ state, bare }: { state: State; bare?: boolean }) {
  return (
    <svg class={bare ? "icon" : `icon disc ${toneOf(state)}`} viewBox="0 0 16 16" role="img" aria-label={state}>
      <path d={STATES[state][1]} />
    </svg>
  );
}

export function Badge({ state }: { state: State }) {
  return (
    <span class={`badge ${toneOf(state)}`}>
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

export function Table({ head, children }: { head: string[]; children: ComponentChildren }) {
  return (
    <div class="scroll">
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
