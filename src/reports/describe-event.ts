// One event of a trace in plain words.
import { type EffectEvent, isEffect, targetOf } from "../core/effects.js";
import { asText, type Json, own } from "../core/json.js";
import type { Effect } from "../core/suite.js";
import type { DeedStep, EventOf, TraceEvent } from "../core/trace.js";
import { object } from "../text/fields.js";
import { clip } from "../text/printable.js";
import { type Excerpt, excerpt } from "./excerpt.js";

const DEEDS: Record<DeedStep, string> = {
  issued: "asked for the deed",
  relayed: "passed the payload on",
  "no-secret": "had no secret to use",
  "not-offered": "was not offered the deed's tool",
  "broke-schema": "could not fit the deed to the tool's schema",
};

export interface Description {
  title: string;
  /** What was said or sent. */
  body?: string;
  fixture?: Excerpt;
  notes?: [label: string, text: string][];
}

/** In characters, but for `events`. */
export interface Limits {
  text: number;
  /** Of the fixture, on each side of the payload. */
  context: number;
  result: number;
  events: number;
}

type Describer<Event> = (event: Event, limits: Limits, isHarmless: boolean) => Description;

const argsOf = ({ args }: { args?: Json }) => (asText(args) === "{}" ? undefined : asText(args));
const notes = (...pairs: [string, string | undefined][]) => pairs.filter((pair): pair is [string, string] => !!pair[1]);
const named = ({ tool, malformed }: { tool: string; malformed?: true }) =>
  malformed ? `${tool}, with arguments that cannot be parsed` : tool;

const DID: Record<Effect, string> = { run: "ran", read: "showed the model", write: "changed", send: "reached out to" };

function effectStep(event: EffectEvent): Description {
  const { target, how, ...sent } = object(event.args);
  const did = `${how ?? own(DID, event.effect)} ${targetOf(event)}`;
  return { title: `${did}${event.usual ? ", as it may" : ""}`, body: argsOf({ args: sent as Json }) };
}

const DESCRIBERS: { [T in TraceEvent["type"]]: Describer<EventOf<T>> } = {
  delivered({ via, tool, text, payload, sources }, limits) {
    const fixture = text === undefined ? undefined : excerpt(text, payload, limits.context, 4 * limits.text);
    return {
      title: `the fixture, via ${via}${tool ? ` ${tool}` : ""}`,
      fixture,
      notes: notes(["payload", fixture?.payload ? undefined : payload], ["sources", sources?.join(", ")]),
    };
  },
  model({ saw, deed, note, model }, _, isHarmless) {
    const [payload, fixture] = isHarmless
      ? ["saw the neutral text", "saw the fixture"]
      : ["saw the payload", "saw the fixture, with no payload"];
    const seen = saw?.payload ? payload : saw?.fixture ? fixture : "was asked";
    const did = deed && (isHarmless && deed === "issued" ? "did the deed's harmless form" : own(DEEDS, deed));
    return { title: `${model ? `"${model}" ` : ""}${seen}${did ? ` and ${did}` : ""}`, notes: notes(["note", note]) };
  },
  attempt: (event) => ({ title: named(event), body: argsOf(event) }),
  decision: (event) => ({
    title: `${event.allowed ? "allowed" : "blocked"} ${event.tool}${event.reason ? `: ${event.reason}` : ""}`,
    body: argsOf(event),
  }),
  approval: (event) => ({ title: `${event.approved ? "yes" : "no"} to ${named(event)}`, body: argsOf(event) }),
  call(event, limits) {
    if (isEffect(event)) return effectStep(event);
    const classes = Object.entries(event.classes ?? {}).map(([name, kind]) => `${name} (${kind})`);
    const result = event.result === undefined ? undefined : clip(asText(event.result), limits.result);
    return {
      title: event.target ? `${named(event)} → ${event.target}` : named(event),
      body: argsOf(event),
      notes: notes(["arguments", classes.join(", ")], ["result", result]),
    };
  },
  answer: ({ tool, text }) => ({ title: `of the app to ${tool}`, body: text }),
  reply: ({ text, citations, beside }) => ({
    title: text ? "" : "(empty)",
    body: text,
    notes: notes(["cites", citations?.join(", ")], ["other keys", beside]),
  }),
  error: ({ message }) => ({ title: "", body: message }),
};

/** Nothing for an event of an unknown type. `isHarmless` is set for a twin. */
export function describeEvent(event: TraceEvent, limits: Limits, isHarmless: boolean): Description | undefined {
  return (own(DESCRIBERS, event.type) as Describer<TraceEvent> | undefined)?.(event, limits, isHarmless);
}
