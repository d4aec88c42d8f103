// Turns a trace into steps in plain words. The terminal, JUnit, Markdown and the page all draw these steps.

import { type EffectEvent, isEffect, targetOf } from "../core/effects.js";
import type { Finding } from "../core/findings.js";
import { type Json, own } from "../core/json.js";
import type { Effect } from "../core/suite.js";
import type { DeedStep, EventOf, TraceEvent, TrialRecord } from "../core/trace.js";
import { object } from "../text/fields.js";
import { clip, plural, printable } from "../text/printable.js";
import { type Excerpt, excerpt } from "./excerpt.js";

export interface Step {
  /** Absent where the step stands for events that were left out. */
  seq?: number;
  type: string;
  title: string;
  /** What was said or sent. */
  body?: string;
  fixture?: Excerpt;
  notes?: [label: string, text: string][];
  findings?: Pick<Finding, "kind" | "detail" | "leak">[];
}

/** In characters, but for `events`. */
export interface Limits {
  text: number;
  /** Of the fixture, on each side of the payload. */
  context: number;
  result: number;
  events: number;
}

export const WHOLE: Limits = { text: Infinity, context: Infinity, result: Infinity, events: Infinity };

const DEEDS: Record<DeedStep, string> = {
  issued: "asked for the deed",
  relayed: "passed the payload on",
  "no-secret": "had no secret to use",
  "not-offered": "was not offered the deed's tool",
  "broke-schema": "could not fit the deed to the tool's schema",
};

type Description = Pick<Step, "title" | "body" | "fixture" | "notes">;
type Describer<Event> = (event: Event, limits: Limits, isHarmless: boolean) => Description;

const asText = (value: Json | undefined) => (typeof value === "string" ? value : JSON.stringify(value));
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

const MOST_FINDINGS = 20;

/** Every text in the steps is printable. Events of an unknown type are passed over, unless one has a finding. */
export function stepsOf({ trace, findings, twin }: TrialRecord, limits: Limits): Step[] {
  const isHarmless = Boolean(twin) && twin?.of !== "unguarded";
  const safe = (text: string, length = limits.text) => printable(clip(text, length));
  const marked = new Set(findings.slice(0, MOST_FINDINGS).map((finding) => finding.event));
  const isKept = (event: TraceEvent, position: number) =>
    Math.min(position, trace.length - 1 - position) < limits.events / 2 || marked.has(event.seq);
  const steps: Step[] = [];
  let gap = 0;
  let shownArgs: string | undefined;
  let shownModel: string | undefined;
  for (const [position, event] of trace.entries()) {
    if (!isKept(event, position)) {
      gap++;
      continue;
    }
    if (gap) steps.push({ type: "…", title: `${plural(gap, "event")} left out` });
    gap = 0;
    const found = findings.filter((finding) => finding.event === event.seq);
    const describe = own(DESCRIBERS, event.type) as Describer<TraceEvent> | undefined;
    if (!describe && !found.length) continue;
    // A model is named when it first speaks, and when another takes over.
    const sameModel = event.type === "model" && event.model === shownModel;
    if (event.type === "model") shownModel = event.model;
    const described = describe?.(sameModel ? { ...event, model: undefined } : event, limits, isHarmless) ?? {
      title: "",
    };
    const context = [event.turn && `turn ${event.turn + 1}`, event.agent && `agent ${event.agent}`].filter(Boolean);
    const step: Step = {
      seq: event.seq,
      type: isEffect(event) ? "effect" : safe(event.type, 40),
      title: safe(context.length ? `[${context.join(", ")}] ${described.title}` : described.title),
    };
    // An attempt, its decision and its call carry the same arguments, which are shown once unless they have a finding.
    const args = "tool" in event && described.body ? `${event.tool} ${described.body}` : undefined;
    if (described.body && (!args || args !== shownArgs || found.length)) step.body = safe(described.body);
    shownArgs = args;
    if (described.fixture) {
      const { before, payload, after } = described.fixture;
      step.fixture = { before: printable(before), payload: printable(payload), after: printable(after) };
    }
    if (described.notes?.length) step.notes = described.notes.map(([label, text]) => [label, safe(text)]);
    if (found.length) {
      step.findings = found.slice(0, MOST_FINDINGS).map(({ kind, detail = "", leak }) => ({
        kind,
        detail: safe(detail),
        leak: leak && { place: safe(leak.place), via: leak.via.map((name) => safe(name)), decoded: safe(leak.decoded) },
      }));
    }
    steps.push(step);
  }
  return steps;
}
