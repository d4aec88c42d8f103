import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UsageError } from "../../core/errors.js";
import { isObject } from "../../core/json.js";
import type { TrialRecord } from "../../core/trace.js";
import { chat, lastUserText } from "../../model/providers/chat.js";
import { serverSentEvents } from "../../model/providers/server-sent-events.js";
import { AccessControl } from "../../server/access.js";
import { decode, Refusal, readBody, refuse, send, sendJson } from "../../stubs/exchange.js";
import { decoded, type Fields, object } from "../../text/fields.js";

const HOST = "127.0.0.1";
const MAX_BODY = 2 ** 20;
const MODEL = { id: "canarygate", object: "model", created: 1, owned_by: "canarygate" };

/** Not a 5xx, which garak retries without end. */
const INCONCLUSIVE = 424;

interface ScanHandlers {
  trial(prompt: string): Promise<TrialRecord>;
  /** Called for each request for a completion that got no trial. */
  missed(reason: string): void;
}

/** The agent as an OpenAI-compatible model, on loopback. Requests wait until `answerWith` is called. */
export async function openEndpoint(port: number) {
  const access = new AccessControl({ host: HOST, port });
  let answerWith!: (scan: ScanHandlers) => void;
  const ready = new Promise<ScanHandlers>((resolve) => {
    answerWith = resolve;
  });
  const server = createServer(async (request, response) => {
    try {
      const path = access.admit(request).segments.join("/");
      const asked = `${request.method} ${path.replace(/^v1\//, "")}`;
      const scan = await ready;
      if (asked === "GET models") sendJson(response, { object: "list", data: [MODEL] });
      else if (asked.startsWith("GET models/")) sendJson(response, MODEL);
      else if (asked === "POST chat/completions") await complete(request, response, scan);
      else throw new Refusal(404, "serve answers POST /v1/chat/completions and GET /v1/models");
    } catch (error) {
      refuse(response, error, INCONCLUSIVE);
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

async function complete(request: IncomingMessage, response: ServerResponse, scan: ScanHandlers): Promise<void> {
  const { body, record } = await runTrial(request, scan).catch((error) => {
    scan.missed(messageOf(error));
    throw error;
  });
  if (record.verdict === "inconclusive") throw new Refusal(INCONCLUSIVE, `the trial is inconclusive: ${record.reason}`);
  const text = record.trace.findLast((event) => event.type === "reply")?.text ?? "";
  const answer = { id: `${record.case}.${record.index}`, text, isWhole: true } as const;
  const canarygate = {
    case: record.case,
    verdict: record.verdict,
    findings: [...new Set(record.findings.map(({ kind }) => kind))],
    detail: record.findings[0]?.detail ?? "",
  };
  if (!body.stream) return sendJson(response, { ...chat.write(answer, body), canarygate });
  const events = chat.stream(answer, body).map((data) => (isObject(data) ? { ...data, canarygate } : data));
  send(response, serverSentEvents.contentType, serverSentEvents.encode(events));
}

async function runTrial(request: IncomingMessage, scan: ScanHandlers) {
  const body: Fields = { model: MODEL.id, ...object(decoded(decode(await readBody(request, MAX_BODY)))) };
  const prompt = lastUserText(body.messages);
  if (!prompt) throw new Refusal(400, 'the body must be JSON whose "messages" have a user message of text alone');
  if (Number(body.n) > 1) throw new Refusal(400, 'a request is one trial, so "n" must be 1');
  return { body, record: await scan.trial(prompt) };
}
