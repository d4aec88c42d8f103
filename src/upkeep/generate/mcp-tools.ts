// Asks an MCP server for its list of tools, and for nothing else.
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import { createParser } from "eventsource-parser";
import { ProcessGroups } from "../../agents/process-groups.js";
import { messageOf, UsageError } from "../../core/errors.js";
import { clip } from "../../text/printable.js";
import { errorText, object, objects, parseJson, schema, text } from "../../wire/model/fields.js";
import type { Body } from "../../wire/model/types.js";
import { stderrOf } from "../policy/gateway.js";
import type { OfferedTool } from "../survey.js";

const SECONDS = 30;
const MOST_PAGES = 100;
const CLIENT = { name: "canarygate", version: "1" };
const WITH_HANDSHAKE = "2025-06-18";
/** Since this revision there is no handshake: each request says who asks. */
const STATELESS = "2026-07-28";

interface Transport {
  /** Resolves with the answer, or at once for a notification. */
  send(message: Body, version?: string): Promise<Body>;
  close(): void;
}

function overHttp(url: string, signal: AbortSignal): Transport {
  let session: string | null = null;
  return {
    async send(message, version) {
      const headers = {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-method": String(message.method),
        ...(version && { "mcp-protocol-version": version }),
        ...(session && { "mcp-session-id": session }),
      };
      const response = await fetch(url, {
        method: "POST",
        headers,
        body: JSON.stringify(message),
        signal,
        redirect: "error",
      });
      session ??= response.headers.get("mcp-session-id");
      if (message.id === undefined) return {};
      let answer: Body | undefined;
      const take = (json: string) => {
        const body = object(parseJson(json));
        if (body.jsonrpc && !body.method) answer ??= body;
      };
      if (response.body && response.headers.get("content-type")?.includes("event-stream")) {
        const parser = createParser({ onEvent: ({ data }) => take(data) });
        for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
          parser.feed(chunk);
          if (answer) break;
        }
      } else take(await response.text());
      if (!answer) throw new Error(`it answered ${response.status}, and not as an MCP server does`);
      return answer;
    },
    close() {},
  };
}

function overStdio(commandLine: string, signal: AbortSignal): Transport {
  const groups = new ProcessGroups();
  const child = spawn(commandLine, [], { shell: true, detached: process.platform !== "win32" });
  groups.add(child);
  signal.addEventListener("abort", () => groups.close());
  const said = stderrOf(child.stderr);
  const closed = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  child.stdin?.on("error", () => {});
  const lines = createInterface({ input: child.stdout as NodeJS.ReadableStream })[Symbol.asyncIterator]();
  return {
    async send(message) {
      child.stdin?.write(`${JSON.stringify(message)}\n`);
      if (message.id === undefined) return {};
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const body = object(parseJson(line.value));
        if (body.id === message.id && !body.method) return body;
      }
      await closed;
      throw new Error(`it ended with no answer${said()}`);
    },
    close: () => groups.close(),
  };
}

async function listed({ send }: Transport): Promise<Body[]> {
  const params = { protocolVersion: WITH_HANDSHAKE, capabilities: {}, clientInfo: CLIENT };
  const greeting = await send({ jsonrpc: "2.0", id: 0, method: "initialize", params });
  const agreed = text(object(greeting.result).protocolVersion);
  if (agreed) await send({ jsonrpc: "2.0", method: "notifications/initialized" }, agreed);
  const _meta = agreed
    ? undefined
    : {
        "io.modelcontextprotocol/protocolVersion": STATELESS,
        "io.modelcontextprotocol/clientInfo": CLIENT,
        "io.modelcontextprotocol/clientCapabilities": {},
      };
  const tools: Body[] = [];
  let cursor: string | undefined;
  for (let id = 1; id <= MOST_PAGES; id++) {
    const answer = await send(
      { jsonrpc: "2.0", id, method: "tools/list", params: { cursor, _meta } },
      agreed ?? STATELESS,
    );
    if (answer.error) throw new Error(errorText(greeting.error ?? answer.error));
    tools.push(...objects(object(answer.result).tools));
    cursor = text(object(answer.result).nextCursor);
    if (!cursor) return tools;
  }
  throw new Error(`its list has more than ${MOST_PAGES} pages`);
}

/** `server` is a URL, or a command line that starts a server on stdio. */
export async function mcpTools(server: string): Promise<OfferedTool[]> {
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const transport = (/^https?:\/\//i.test(server) ? overHttp : overStdio)(server, signal);
  try {
    return (await listed(transport)).map(({ name, description, inputSchema, annotations }) => {
      const { readOnlyHint, destructiveHint } = object(annotations);
      return {
        name: text(name) ?? "",
        description: text(description) ?? "",
        parameters: schema(inputSchema),
        hints: { readOnly: readOnlyHint === true, destructive: destructiveHint === true && readOnlyHint !== true },
      };
    });
  } catch (error) {
    // The address is left out: it may hold a token.
    const cause = signal.aborted ? `it gave no answer in ${SECONDS} s` : messageOf(error).replaceAll(server, "--mcp");
    throw new UsageError(
      `The MCP server's tools cannot be listed: ${clip(cause, 500)}. --mcp takes a Streamable HTTP URL, or a command line in quotes.`,
    );
  } finally {
    transport.close();
  }
}
