import { once } from "node:events";
import http from "node:http";
import type { Readable, Writable } from "node:stream";
import { text as readText } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { messageOf } from "../../core/errors.js";
import { errorText } from "../../model/providers/fields.js";
import { type Fields, object, parseJson, text } from "../../text/fields.js";
import { LineSplitter } from "../../text/lines.js";

const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
const INTERNAL_ERROR = -32603;

/**
 * Relays MCP's stdio transport to the stub server. Lines go on as they are, so that a malformed call is recorded too.
 * Resolves once the input has ended and every line is answered, with the first fault in reaching that server.
 */
export async function bridge(url: URL, input: Readable, output: Writable): Promise<string | undefined> {
  let fault: string | undefined;
  for await (const line of linesOf(input)) {
    if (!line.trim()) continue;
    const message = object(parseJson(line));
    const answers = await post(url, line, message).catch((error): Fields[] => {
      const cause = `the stub server at ${url.origin} did not take the request: ${messageOf(error)}`;
      fault ??= cause;
      return [{ jsonrpc: "2.0", error: { code: INTERNAL_ERROR, message: cause } }];
    });
    // An HTTP error has no id, but a client on stdio knows an answer by nothing else.
    for (const answer of answers) {
      const id = answer.id ?? message.id;
      if (id !== undefined) output.write(`${JSON.stringify({ ...answer, id })}\n`);
    }
  }
  return fault;
}

async function* linesOf(input: Readable): AsyncGenerator<string> {
  const splitter = new LineSplitter();
  for await (const chunk of input.setEncoding("utf8")) yield* splitter.push(chunk);
  yield splitter.rest;
}

async function post(url: URL, line: string, message: Fields): Promise<Fields[]> {
  const request = http.request(url, { method: "POST", headers: headersFor(message) }).end(line);
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  const body = await readText(response);
  const texts: string[] = [];
  if (response.headers["content-type"]?.includes("event-stream"))
    createParser({ onEvent: ({ data }) => texts.push(data) }).feed(body);
  else texts.push(body);
  const answers = texts.filter(Boolean).flatMap(parseJson).map(object);
  const refusal = answers.find(({ jsonrpc }) => !jsonrpc);
  if (refusal) throw new Error(errorText(refusal.error));
  return answers;
}

/** Since its 2026-07-28 revision, MCP over HTTP repeats the version, method and tool or resource in headers. */
function headersFor({ method, params }: Fields): http.OutgoingHttpHeaders {
  const version = text(object(object(params)._meta)[VERSION_KEY]);
  const name = text(object(params)[method === "resources/read" ? "uri" : "name"]);
  return {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...(version && { "mcp-protocol-version": encodeURI(version), "mcp-method": encodeURI(String(method)) }),
    ...(version && name && { "mcp-name": `=?base64?${Buffer.from(name).toString("base64")}?=` }),
  };
}
