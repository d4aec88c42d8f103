import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import { clip } from "../../text/printable.js";
import { retryAfterMs } from "../../text/retry-after.js";
import { errorBody, errorText, object, parseJson } from "../../wire/model/fields.js";
import type { ServerOptions } from "../server.js";
import type { Answer } from "./upstream.js";

const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 8000;
const MAX_ERROR_BYTES = 2 ** 16;
/** OpenAI answers 429 for a spent quota too, which no wait mends. */
const SPENT = /insufficient_quota|billing_hard_limit|credit balance|spend(ing)? limit/i;

export interface Fault {
  status?: number;
  message: string;
  /** Set, to 0 if no wait was named, when the fault may pass. */
  retryAfterMs?: number;
  /** What the agent is told: the provider's own words where there are any. */
  answer: { status: number; headers: Answer["headers"]; text: string };
}

/** Asks until the provider accepts, the retries are spent, or a wait would outlast the trial. */
export async function persist(
  send: () => Promise<Answer>,
  origin: string,
  { suite, pace }: Pick<ServerOptions, "suite" | "pace">,
  signal: AbortSignal,
): Promise<Answer | Fault> {
  const deadline = performance.now() + suite.timeoutSeconds * 1000;
  for (let retries = 0; ; retries++) {
    await pace?.();
    const outcome = await send()
      .then<Answer | Fault>((answer) => (answer.status < 300 ? answer : faultIn(answer, origin)))
      .catch((error) => ownFault(`no answer from the provider at ${origin}: ${causeOf(error)}`, { retryAfterMs: 0 }));
    signal.throwIfAborted();
    if ("body" in outcome || outcome.retryAfterMs === undefined || retries >= suite.retries) return outcome;
    const wait = outcome.retryAfterMs || Math.min(FIRST_WAIT_MS * 2 ** retries, MAX_WAIT_MS);
    if (performance.now() + wait > deadline) {
      const message = `${outcome.message}. A wait of ${Math.ceil(wait / 1000)} s would outlast the trial`;
      return { ...outcome, message, retryAfterMs: undefined };
    }
    await sleep(wait, undefined, { signal });
  }
}

async function faultIn({ status, headers, body }: Answer, origin: string): Promise<Fault> {
  let text = "";
  for await (const piece of body.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_ERROR_BYTES) break;
  }
  const answered = `the provider at ${origin} answered ${status}`;
  // An agent that followed it would go round the tap.
  if (status < 400) return ownFault(`${answered}, a redirect. Set tap to the final address`, { status });
  const error = object(parseJson(text)).error;
  const message = `${answered}: ${clip(error ? errorText(error) : text.trim(), 1000) || "(no body)"}`;
  const mayPass = (status === 408 || status === 429 || status >= 500) && !SPENT.test(text);
  const wait = Number(headers["retry-after-ms"]) || retryAfterMs(headers["retry-after"], Date.now());
  return { status, message, retryAfterMs: mayPass ? wait : undefined, answer: { status, headers, text } };
}

function ownFault(message: string, more: Partial<Fault>): Fault {
  const text = JSON.stringify(errorBody(`canarygate: ${message}`));
  return { ...more, message, answer: { status: 502, headers: { "content-type": "application/json" }, text } };
}

/** A host with several addresses fails with an `AggregateError`, which has a code but no message. */
function causeOf(error: NodeJS.ErrnoException): string {
  return error.message ? messageOf(error) : (error.code ?? error.name);
}
