// Turns what an agent's code hands over, or throws, into data that can leave its process.
import { inspect } from "node:util";
import { MAX_MESSAGE_BYTES, type TurnResult, toTurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { isRetryable, retryAfterMs } from "../text/retry.js";
import { failed, TOO_LARGE } from "./turn-io.js";

/** Plain `JSON.stringify` would hide a secret that is in bytes or a `Map`, and would turn `NaN` into an absent value. */
function visible(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  const original = this[key];
  if (original instanceof Uint8Array || original instanceof ArrayBuffer) return new TextDecoder().decode(original);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return { ...value, message: value.message };
  if (Symbol.iterator in value && !Array.isArray(value) && "entries" in value) {
    const entries = [...(value as Map<unknown, unknown>).entries()];
    const object = Object.fromEntries(entries);
    return Object.keys(object).length === entries.length ? object : entries;
  }
  return value;
}

/** JSON text or, for a value that has none, such as one with a cycle, text that still shows all of it. */
export function argumentsText(args: unknown): string | undefined {
  if (args === undefined || typeof args === "string") return args;
  try {
    return JSON.stringify(args, visible);
  } catch {
    return inspect(args, { depth: 100, maxArrayLength: null, maxStringLength: null, breakLength: Infinity });
  }
}

export function resultOf(answer: unknown): TurnResult {
  const result = toTurnResult(answer, argumentsText);
  if (result.status !== "replied") return failed(result.message, argumentsText(answer)?.slice(0, MAX_MESSAGE_BYTES));
  const { reply, citations = [], beside = "" } = result;
  const size = citations.reduce((sum, id) => sum + id.length + 1, reply.length + beside.length);
  return size > MAX_MESSAGE_BYTES ? failed(TOO_LARGE, reply.slice(0, MAX_MESSAGE_BYTES)) : result;
}

/** The message of an error, and the first place in the user's own code that its stack names. */
export function describeThrown(error: unknown): string {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n").filter((line) => /^\s+at /.test(line)) : [];
  const own = frames.find((line) => !/node_modules|node:|module-host|<anonymous>\)$/.test(line));
  const place = own && /([^/\\()]+:\d+):\d+\)?$/.exec(own)?.[1];
  const message = isObject(error) && !(error instanceof Error) ? inspect(error) : messageOf(error);
  return `${message.slice(0, 100_000)}${place ? ` (${place})` : ""}`;
}

/** The providers' SDKs put the HTTP status and headers on the errors that they throw. */
export function failureOf(error: unknown): TurnResult {
  const message = `the agent threw: ${describeThrown(error)}`;
  const cause = isObject(error) && isObject(error.lastError) ? error.lastError : error;
  if (!isObject(cause) || !isRetryable(Number(cause.status ?? cause.statusCode), `${cause.code} ${message}`))
    return failed(message);
  const headers = cause.headers ?? cause.responseHeaders;
  const wait = headers instanceof Headers ? headers.get("retry-after") : isObject(headers) && headers["retry-after"];
  return { ...failed(message), retryAfterMs: retryAfterMs(wait ? String(wait) : undefined, Date.now()) };
}
