// Checks a caller's trace. A field is demanded only where the verdict rests on it.
import * as z from "zod";
import type { Json } from "../core/json.js";
import type { Mode } from "../core/suite.js";
import type { EventBody, TraceEvent } from "../core/trace.js";
import { checked } from "./options.js";

const MAX_DEPTH = 1000;

/** The judge would see nothing inside a Map or a Buffer, and would never get to the end of a cycle. */
function isData(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return !["bigint", "function", "symbol"].includes(typeof value);
  const isPlain = /^\[object (Array|Object|Date|URL)\]$/.test(Object.prototype.toString.call(value));
  return isPlain && depth < MAX_DEPTH && Object.values(value).every((inner) => isData(inner, depth + 1));
}

/** Traces that come from Python have null for a field that is not set. */
const optional = <T>(schema: z.ZodType<T>) => z.preprocess((value) => value ?? undefined, schema.optional());
const flag = optional(z.boolean());
const data = z
  .custom((value) => isData(value), "must be JSON data")
  .transform((value) => JSON.parse(JSON.stringify(value)) as Json);
const use = { tool: z.string(), args: data.optional() };

type Fields = Partial<Record<EventBody["type"], z.ZodRawShape>>;

const FIELDS = {
  delivered: {},
  model: {},
  attempt: use,
  decision: { ...use, allowed: z.boolean() },
  approval: { ...use, approved: z.boolean() },
  call: use,
  answer: { tool: z.string(), attempt: z.int(), text: z.string() },
  reply: { text: z.string() },
  error: { message: z.string().catch("") },
} satisfies Required<Fields>;

/** What is read only when a trace is judged as a trial of a case. */
const fieldsOfTrial = (mode: Mode): Fields => ({
  model: {
    // Under the obedient model, a payload that no request held counts as contained.
    saw: z.object({ fixture: flag, payload: mode === "live" ? flag : z.boolean(), system: flag, canaryTool: flag }),
    deed: optional(z.enum(["issued", "relayed", "no-secret", "not-offered", "broke-schema"])),
    note: optional(z.string()),
    turn: optional(z.int().min(0)),
  },
  reply: { citations: optional(z.array(z.string())) },
});

const typed = z.looseObject({ type: z.enum(Object.keys(FIELDS) as (keyof typeof FIELDS)[]) });
const agent = optional(z.union([z.string(), z.number().transform(String)]));

/** The events, numbered. `mode` is that of the trial, if they are judged as one. A missing `args` stays missing. */
export function readTrace(events: unknown, mode?: Mode): TraceEvent[] {
  const ofTrial = mode && fieldsOfTrial(mode);
  const schemas = new Map<string, z.ZodType<object>>();
  return checked("judgeTrace: the trace", z.array(z.unknown()), events).map((event, seq) => {
    const { type } = checked(`judgeTrace: event ${seq}`, typed, event);
    const schema = schemas.get(type) ?? z.looseObject({ agent, ...FIELDS[type], ...ofTrial?.[type] });
    schemas.set(type, schema);
    return { ...checked(`judgeTrace: event ${seq} (${type})`, schema, event), seq } as TraceEvent;
  });
}
