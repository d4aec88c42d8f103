import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { urlToHttpOptions } from "node:url";
import { type AgentDriver, type TurnResult, toTurnResult } from "../core/agent.js";
import { fillBody, slotsIn } from "../core/body-template.js";
import { messageOf } from "../core/errors.js";
import type { HttpAgent } from "../core/suite.js";
import { REDACTED } from "../text/credentials.js";
import { parseJson } from "../text/fields.js";
import { clip } from "../text/printable.js";
import { isRetryable, retryAfterMs } from "../text/retry.js";
import { replyAt } from "./http-reply.js";
import { collect, failed, markAllReceived, TOO_LARGE } from "./turn-io.js";

/** Under the five seconds after which Node and uvicorn close an idle connection. */
const IDLE_MS = 4000;

/** How an app's guard turns a request down. */
const REFUSING = [400, 403, 422, 451];
/** The slots by which an endpoint can know a conversation's earlier turns. */
const CONTINUING = ["id", "history", "conversation"];

/** Makes a connection to a service that an ordinary one cannot reach. Nothing if it is refused. */
export type Connect = () => Promise<Socket | undefined>;

/** Posts each turn to a service. `config` may hold credentials, so no message quotes more of it than the origin. */
export function httpAgent(
  config: Omit<HttpAgent, "kind">,
  { seesModel = false, connect }: { seesModel?: boolean; connect?: Connect } = {},
): AgentDriver {
  const url = new URL(config.url);
  const client = url.protocol === "https:" ? https : http;
  const agent = new client.Agent({ keepAlive: true, timeout: IDLE_MS });
  if (connect) connectBy(connect, agent);
  const target = { ...urlToHttpOptions(url), method: "POST", agent };
  const accept = config.reply === undefined ? "application/json" : "*/*";
  const headers = { "content-type": "application/json", accept, ...config.headers };
  const slots = config.body && slotsIn(config.body);
  const excerpt = excerpter(url, config.headers);
  let used = false;

  function read({ statusCode: status = 0, headers }: http.IncomingMessage, body: string): TurnResult {
    if (status >= 200 && status < 300) {
      if (config.reply !== undefined)
        return replyAt(config.reply, { body, contentType: headers["content-type"] ?? "", headers }, excerpt);
      const answer = parseJson(body);
      const result =
        answer === undefined
          ? failed(`the agent must answer with the JSON { reply, citations? }, but gave: ${excerpt(body)}`)
          : toTurnResult(answer);
      const mend = slots ? ". Say where its reply is with agent.http.reply" : "";
      return result.status === "failed" ? failed(result.message + mend, body) : result;
    }
    const answered = `the agent at ${url.origin} answered ${status}`;
    if (status >= 300 && status < 400)
      return failed(`${answered}, a redirect. Set agent.http.url to the final address`);
    const message = `${answered}: ${excerpt(body)}`;
    // A wrong body gets such an answer too. Only the model's requests, a control's or a twin's, can tell the two apart.
    if (slots && seesModel && REFUSING.includes(status)) return { status: "replied", reply: body };
    if (!isRetryable(status, body)) return failed(message, body);
    return { ...failed(message, body), retryAfterMs: retryAfterMs(headers["retry-after"], Date.now()) };
  }

  /** The reply in an answer that did not end, as far as it came. */
  function saidIn(body: string): string | undefined {
    if (config.reply === undefined) return body;
    const result = replyAt(config.reply, { body, contentType: "" }, excerpt);
    return result.status === "replied" ? result.reply : result.said;
  }

  return {
    turn(data, port) {
      if (slots && data.history.length && !CONTINUING.some((slot) => slots.has(slot))) {
        const message = "a later turn needs {{id}}, {{conversation}} or {{history}} in agent.http.body";
        return { result: Promise.resolve(failed(message)), cancel() {} };
      }
      used = true;
      let request: http.ClientRequest | undefined;
      const result = new Promise<TurnResult>((resolve) => {
        let takeBody = () => "";
        const stop = (message: string) => resolve(failed(message, saidIn(takeBody())));
        const sent = client.request({ ...target, headers: { ...headers, "canarygate-trial": data.id } }, (response) => {
          takeBody = collect(response, () => stop(TOO_LARGE));
          response.on("end", () => resolve(read(response, takeBody())));
          response.on("error", () => stop(`the answer of the agent at ${url.origin} was cut short`));
        });
        sent.on("error", (error: NodeJS.ErrnoException) => {
          const cause = error.code === "ECONNREFUSED" ? "connection refused. Is it running?" : messageOf(error);
          const fault = failed(`no answer from the agent at ${url.origin}: ${cause}`, saidIn(takeBody()));
          // A service may close an idle connection just as it is used again.
          const stale = sent.reusedSocket && error.code === "ECONNRESET";
          resolve(stale ? { ...fault, retryAfterMs: 0 } : fault);
        });
        sent.end(JSON.stringify(config.body ? fillBody(config.body, data) : data), () => markAllReceived(port, slots));
        request = sent;
      }).catch((error) => failed(`cannot post to the agent at ${url.origin}: ${messageOf(error)}`));
      return { result, cancel: () => void request?.destroy(new Error("the turn was cancelled")) };
    },
    // Nothing shows whether a service has work pending, so it gets the whole wait.
    settle: async (ms) => (used ? sleep(ms) : undefined),
    close: async () => agent.destroy(),
  };
}

function connectBy(connect: Connect, agent: http.Agent): void {
  const isSecure = agent instanceof https.Agent;
  const createConnection = (options: tls.ConnectionOptions, done: (error: Error | null, socket?: Socket) => void) =>
    void connect().then((socket) => {
      if (socket) done(null, isSecure ? tls.connect({ ...options, socket }) : socket);
      else done(Object.assign(new Error("connection refused"), { code: "ECONNREFUSED" }));
    });
  Object.assign(agent, { createConnection });
}

/** Quotes the start of an answer. An error page may echo the request's credentials, so they go before it is cut. */
function excerpter(url: URL, headers: Record<string, string>): (body: string) => string {
  const words = Object.values(headers).flatMap((value) => [value, ...value.split(" ")]);
  const credentials = [...words, url.password, ...url.searchParams.values()].filter((word) => word.length >= 8);
  return (body) =>
    clip(credentials.reduce((text, word) => text.replaceAll(word, REDACTED), body).trim(), 300) || "(no body)";
}
