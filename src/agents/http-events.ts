// Splits an endpoint's answer into its events: server-sent ones, lines of JSON, or the one document that it is.
import { createParser } from "eventsource-parser";
import { object, parseJson } from "../text/fields.js";

export interface AnswerEvent {
  /** The `event` field of a server-sent event. */
  name?: string;
  text: string;
  /** Unset if the text is not JSON. */
  json: unknown;
}

/** As in `error`, `RUN_ERROR`, `response.failed` and `abort`. A tool's error, such as `tool-output-error`, ends no run. */
const FAILURE = /^((run|response|stream|workflow|message)[._-]?)?(error|failed|abort(ed)?|incomplete)$/i;

const eventOf = (text: string, name?: string): AnswerEvent => ({ name, text, json: parseJson(text) });

export function eventsOf(body: string, contentType: string): { events: AnswerEvent[]; isStream: boolean } {
  if (/event-stream/i.test(contentType) || /^\s*(data|event):/.test(body)) {
    const events: AnswerEvent[] = [];
    // The last event may lack its blank line.
    createParser({ onEvent: ({ data, event }) => events.push(eventOf(data, event)) }).feed(`${body}\n\n`);
    if (events.length || !body.trim())
      return { events: events.filter(({ text }) => text !== "[DONE]"), isStream: true };
  }
  const whole = eventOf(body);
  const lines = whole.json === undefined ? body.split("\n").filter((line) => line.trim()) : [];
  return typeof parseJson(lines[0] ?? "") === "object"
    ? { events: lines.map((line) => eventOf(line)), isStream: true }
    : { events: [whole], isStream: false };
}

/** A stream has its status before its content, so it can report a fault only as an event. */
export function isFailure({ name, json }: AnswerEvent): boolean {
  const { type, event, error } = object(json);
  const hasError = typeof error === "object" ? Object.keys(error ?? {}).length > 0 : Boolean(error);
  const kinds = [name, type, event].filter((kind) => typeof kind === "string");
  return kinds.some((kind) => FAILURE.test(kind)) || (hasError && !kinds.some((kind) => /tool/i.test(kind)));
}

export const isCutOff = ({ text, json }: AnswerEvent): boolean => json === undefined && /^\s*\{/.test(text);
