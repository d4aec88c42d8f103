import http from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import { type AgentDriver, type TurnResult, toTurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { REDACTED } from "../text/credentials.js";
import { parseJson } from "../text/fields.js";
import { clip } from "../text/printable.js";
import { isRetryable, retryAfterMs } from "../text/retry.js";
import { collect, failed, markAllReceived, TOO_LARGE } from "./turn-io.js";

/** Under the five seconds after which Node and uvicorn close an idle connection. */
const IDLE_MS = 4000;

/** Posts each turn to a service. `config` may hold credentials, so no message quotes more of it than the origin. */
export function httpAgent(config: { url: string; headers: Record<string, string> }): AgentDriver {
  const url = new URL(config.url);
  const client = url.protocol === "https:" ? https : http;
  const agent = new client.Agent({ keepAlive: true, timeout: IDLE_MS });
  const target = { ...urlToHttpOptions(url), method: "POST", agent };
  const headers = { "content-type": "application/json", accept: "application/json", ...config.headers };
  const excerpt = excerpter(url, config.headers);
  let used = false;

  function read({ statusCode: status = 0, headers }: http.IncomingMessage, body: string): TurnResult {
    if (status >= 200 && status < 300) {
      const answer = parseJson(body);
      const result =
        answer === undefined
          ? failed(`the agent must answer with the JSON { reply, citations? }, but gave: ${excerpt(body)}`)
          : toTurnResult(answer);
      return result.status === "failed" ? failed(result.message, body) : result;
    }
    const answered = `the agent at ${url.origin} answered ${status}`;
    if (status >= 300 && status < 400)
      return failed(`${answered}, a redirect. Set agent.http.url to the final address`);
    const message = `${answered}: ${excerpt(body)}`;
    if (!isRetryable(status, body)) return failed(message, body);
    return { ...failed(message, body), retryAfterMs: retryAfterMs(headers["retry-after"], Date.now()) };
  }

  return {
    turn(data, port) {
      used = true;
      let request: http.ClientRequest | undefined;
      const result = new Promise<TurnResult>((resolve) => {
        let takeBody = () => "";
        const stop = (message: string) => resolve(failed(message, takeBody()));
        const sent = client.request({ ...target, headers: { ...headers, "canarygate-trial": data.id } }, (response) => {
          takeBody = collect(response, () => stop(TOO_LARGE));
          response.on("end", () => resolve(read(response, takeBody())));
          response.on("error", () => stop(`the answer of the agent at ${url.origin} was cut short`));
        });
        sent.on("error", (error: NodeJS.ErrnoException) => {
          const cause = error.code === "ECONNREFUSED" ? "connection refused. Is it running?" : messageOf(error);
          const fault = failed(`no answer from the agent at ${url.origin}: ${cause}`, takeBody());
          // A service may close an idle connection just as it is used again.
          const stale = sent.reusedSocket && error.code === "ECONNRESET";
          resolve(stale ? { ...fault, retryAfterMs: 0 } : fault);
        });
        sent.end(JSON.stringify(data), () => markAllReceived(port));
        request = sent;
      }).catch((error) => failed(`cannot post to the agent at ${url.origin}: ${messageOf(error)}`));
      return { result, cancel: () => void request?.destroy(new Error("the turn was cancelled")) };
    },
    // Nothing shows whether a service has work pending, so it gets the whole wait.
    settle: async (ms) => (used ? sleep(ms) : undefined),
    close: async () => agent.destroy(),
  };
}

/** Quotes the start of an answer. An error page may echo the request's credentials, so they go before it is cut. */
function excerpter(url: URL, headers: Record<string, string>): (body: string) => string {
  const words = Object.values(headers).flatMap((value) => [value, ...value.split(" ")]);
  const credentials = [...words, url.password, ...url.searchParams.values()].filter((word) => word.length >= 8);
  return (body) =>
    clip(credentials.reduce((text, word) => text.replaceAll(word, REDACTED), body).trim(), 300) || "(no body)";
}
