import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import { Refusal } from "../../stubs/exchange.js";
import { list, object, parseJson } from "../../text/fields.js";
import { clip } from "../../text/printable.js";
import { isRetryable, retryAfterMs } from "../../text/retry.js";
import { errorText } from "../providers/fields.js";
import type { ModelOptions, UpstreamFault } from "../types.js";
import type { Answer } from "./upstream.js";

const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 8000;
const MAX_ERROR_BYTES = 2 ** 16;

interface Fault extends UpstreamFault {
  /** Set when a retry may succeed. It is 0 if the provider named no wait. */
  retryAfterMs?: number;
  /** The provider's own words, to pass on to the agent. */
  answer?: { status: number; headers: Answer["headers"]; text: string };
}

/** Sends until the provider accepts, the retries are spent, or a wait would outlast the trial. */
export async function sendWithRetries(
  send: () => Promise<Answer>,
  origin: string,
  { suite, pace }: ModelOptions,
  signal: AbortSignal,
): Promise<Answer | Fault> {
  const deadline = performance.now() + suite.timeoutSeconds * 1000;
  for (let retries = 0; ; retries++) {
    await pace?.();
    const outcome = await send()
      .then<Answer | Fault>((answer) => (answer.status < 300 ? answer : faultIn(answer, origin)))
      .catch((error): Fault => {
        if (error instanceof Refusal) throw error;
        return { message: `no answer from the provider at ${origin}: ${causeOf(error)}`, retryAfterMs: 0 };
      });
    signal.throwIfAborted();
    if ("body" in outcome || outcome.retryAfterMs === undefined || retries >= suite.retries) return outcome;
    const wait = outcome.retryAfterMs || Math.min(FIRST_WAIT_MS * 2 ** retries, MAX_WAIT_MS);
    if (performance.now() + wait > deadline)
      return {
        ...outcome,
        message: `${outcome.message}. A wait of ${Math.ceil(wait / 1000)} s would outlast the trial`,
      };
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
  if (status === 407)
    return { status, message: "the proxy answered 407. Put its user and password in HTTPS_PROXY or HTTP_PROXY" };
  // An agent that followed a redirect would bypass the tap.
  if (status < 400) return { status, message: `${answered}, a redirect. Set tap to the final address` };
  // Gemini may put its error in a list, and Bedrock's is a message alone.
  const said = object(list(parseJson(text))[0]);
  const error = said.error ?? said.message;
  const message = `${answered}: ${clip(error ? errorText(error) : text.trim(), 1000) || "(no body)"}`;
  // An agent's 500 is a bug of its own, but any 5xx of a provider is an outage.
  // Gemini calls a rate limit a quota, and names the wait in its body.
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1];
  const retryable = isRetryable(status >= 500 ? 503 : status, delay ? "" : text);
  const wait = Number(headers["retry-after-ms"]) || retryAfterMs(headers["retry-after"] ?? delay, Date.now());
  const isFiltered = status === 400 && object(error).code === "content_filter";
  return { status, message, isFiltered, retryAfterMs: retryable ? wait : undefined, answer: { status, headers, text } };
}

/** A host with several addresses fails with an `AggregateError`, which has a code but no message. */
function causeOf(error: NodeJS.ErrnoException): string {
  return error.message ? messageOf(error) : (error.code ?? error.name);
}
