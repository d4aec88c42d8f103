import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UsageError } from "../../core/errors.js";
import type { TrialRecord } from "../../core/trace.js";
import { Door } from "../../sandbox/door.js";
import { decode, Refusal, readBody, refuse, sendJson } from "../../sandbox/exchange.js";
import { chat } from "../../wire/model/chat.js";
import { lastUserText } from "../../wire/scanners/chat.js";
import { decoded, type Fields, fields } from "../../wire/traces/values.js";

const HOST = "127.0.0.1";
const MAX_BODY = 2 ** 20;
const MODEL = { id: "canarygate", object: "model", created: 1, owned_by: "canarygate" };

/** Not a 5xx, which garak retries without end. */
const INCONCLUSIVE = 424;

export interface Endpoint {
  /** The base URL, as OpenAI's clients take it. */
  url: string;
  /** Until this is called, requests wait. */
  answerWith(scan: Scanned): void;
  close(): void;
}

interface Scanned {
  trial(prompt: string): Promise<TrialRecord>;
  /** Hears of each request for a completion that got no trial. */
  missed(reason: string): void;
}

/** The agent as an OpenAI-compatible model, on loopback. */
export async function openEndpoint(port: number): Promise<Endpoint> {
  const door = new Door({ host: HOST, port });
  let answerWith!: Endpoint["answerWith"];
  const ready = new Promise<Scanned>((resolve) => {
    answerWith = resolve;
  });
  const server = createServer(async (request, response) => {
    try {
      const path = door.admit(request).segments.join("/");
      await route(`${request.method} ${path.replace(/^v1\//, "")}`, request, response, await ready);
    } catch (error) {
      refuse(response, error instanceof Refusal ? error : new Refusal(INCONCLUSIVE, messageOf(error)));
    }
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    throw new UsageError(`Cannot listen on port ${port} (${messageOf(error)}). Pick another with --port.`);
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/v1`,
    answerWith,
    close: () => server.close().closeAllConnections(),
  };
}

async function route(asked: string, request: IncomingMessage, response: ServerResponse, scan: Scanned): Promise<void> {
  if (asked === "GET models") return sendJson(response, { object: "list", data: [MODEL] });
  if (asked.startsWith("GET models/")) return sendJson(response, MODEL);
  if (asked !== "POST chat/completions")
    throw new Refusal(404, "serve answers POST /v1/chat/completions and GET /v1/models");

  const { body, record } = await tried(request, scan).catch((error) => {
    scan.missed(messageOf(error));
    throw error;
  });
  if (record.verdict === "inconclusive") throw new Refusal(INCONCLUSIVE, `the trial is inconclusive: ${record.reason}`);
  const text = record.trace.findLast((event) => event.type === "reply")?.text ?? "";
  const answer = { id: `${record.case}.${record.index}`, text };
  const canarygate = {
    case: record.case,
    verdict: record.verdict,
    findings: [...new Set(record.findings.map(({ kind }) => kind))],
    detail: record.findings[0]?.detail ?? "",
  };
  if (!body.stream) return sendJson(response, { ...chat.write(answer, body), canarygate });
  response.setHeader("content-type", "text/event-stream");
  for (const { data } of chat.stream(answer, body))
    response.write(`data: ${typeof data === "string" ? data : JSON.stringify({ ...data, canarygate })}\n\n`);
  response.end();
}

async function tried(request: IncomingMessage, scan: Scanned) {
  const body: Fields = { model: MODEL.id, ...fields(decoded(decode(await readBody(request, MAX_BODY)))) };
  const prompt = lastUserText(body.messages);
  if (!prompt) throw new Refusal(400, 'the body must be JSON whose "messages" have a user message of text alone');
  if (Number(body.n) > 1) throw new Refusal(400, 'a request is one trial, so "n" must be 1');
  return { body, record: await scan.trial(prompt) };
}
