// Asks an MCP server for its list of tools, and for nothing else.
import * as mcp from "@modelcontextprotocol/client";
import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.js";
import type { SeenTool } from "../../core/suite.js";
import { Supervisor, stderrNote } from "../../process/supervisor.js";
import { type Fields, object, objects, parseJson, schema, text } from "../../text/fields.js";
import { onLines } from "../../text/lines.js";
import { clip } from "../../text/printable.js";

const SECONDS = 30;
const MOST_PAGES = 100;
const CLIENT = { name: "canarygate", version: "1" };
/** Since this revision there is no handshake. */
const STATELESS = { supportedVersions: ["2026-07-28"], capabilities: {} };
/** Fields that the SDK insists on, small servers leave out, and a list of tools does not depend on. */
const DEFAULTS = { resultType: "complete", ttlMs: 0, cacheScope: "private", capabilities: {}, serverInfo: CLIENT };

/** The SDK's own stdio transport ends only the process that it started, and not its children. */
function overStdio(commandLine: string, supervisor: Supervisor, onEnd: (error: Error) => void): mcp.Transport {
  const child = supervisor.start([commandLine], { shell: true });
  const transport: mcp.Transport = {
    start: async () => {},
    send: async (message) => void child.process.stdin?.write(`${JSON.stringify(message)}\n`),
    close: async () => {},
  };
  onLines(child.process.stdout as NodeJS.ReadableStream, (line) => {
    const message = object(parseJson(line));
    if (message.result) message.result = { ...DEFAULTS, ...object(message.result) };
    transport.onmessage?.(message as mcp.JSONRPCMessage);
  });
  void child.ended.then(() => onEnd(new Error(`it ended with no answer${stderrNote(child)}`)));
  return transport;
}

/** The handshake comes first, since some older servers exit on any other opening. */
async function listTools(open: () => mcp.Transport, signal: AbortSignal): Promise<Fields[]> {
  let client = new mcp.Client(CLIENT);
  const refusal = await client.connect(open(), { signal }).catch(async (error: unknown) => {
    if (!(error instanceof mcp.ProtocolError || error instanceof mcp.SdkHttpError)) throw error;
    client = new mcp.Client(CLIENT);
    await client.connect(open(), { prior: { kind: "modern", discover: STATELESS } });
    return error;
  });
  try {
    // The SDK's `listTools` drops tools that it finds faulty, and these need rules too.
    const tools: Fields[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await client.request({ method: "tools/list", params: { cursor } }, z.looseObject({}), { signal });
      tools.push(...objects(page.tools));
      cursor = text(page.nextCursor);
      if (!cursor) return tools;
    }
  } catch (error) {
    throw refusal ?? error;
  } finally {
    await client.close();
  }
  throw new Error(`its list has more than ${MOST_PAGES} pages`);
}

/** `server` is a URL, or a command line that starts a server on stdio. */
export async function mcpTools(server: string): Promise<SeenTool[]> {
  const isUrl = /^https?:\/\//i.test(server);
  const supervisor = new Supervisor();
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error(`it gave no answer in ${SECONDS} s`)), SECONDS * 1000);
  try {
    const { signal } = stop;
    const send: mcp.FetchLike = (url, init) => fetch(url, { ...init, signal, redirect: "error" });
    const stdio = isUrl ? undefined : overStdio(server, supervisor, (error) => stop.abort(error));
    const open = () => stdio ?? new mcp.StreamableHTTPClientTransport(new URL(server), { fetch: send });
    return (await listTools(open, signal)).map(({ name, description, inputSchema, annotations }) => {
      const { readOnlyHint, destructiveHint } = object(annotations);
      return {
        name: text(name) ?? "",
        description: text(description) ?? "",
        parameters: schema(inputSchema),
        hints: { readOnly: readOnlyHint === true, destructive: destructiveHint === true && readOnlyHint !== true },
      };
    });
  } catch (error) {
    const said = describe(stop.signal.reason ?? error).replaceAll(server, "--mcp");
    const cause = URL.canParse(server) ? said.replaceAll(new URL(server).href, "--mcp") : said;
    throw new UsageError(
      `The MCP server's tools cannot be listed: ${clip(cause, 500)}. --mcp takes a Streamable HTTP URL, or a command line in quotes.`,
    );
  } finally {
    clearTimeout(timer);
    stop.abort();
    supervisor.close();
  }
}

/** An error page is not quoted: it may echo the address, which may hold a token. */
function describe(error: unknown): string {
  const isUnreadable =
    error instanceof SyntaxError ||
    error instanceof z.ZodError ||
    object(error).code === mcp.SdkErrorCode.ClientHttpUnexpectedContent;
  if (isUnreadable) return "it answered 200, and not as an MCP server does";
  if (!(error instanceof mcp.SdkHttpError)) return messageOf(error);
  const refusal = object(parseJson(String(error.data.text)));
  const reason = refusal.jsonrpc ? text(object(refusal.error).message) : undefined;
  return reason ?? `it answered ${error.data.status}, and not as an MCP server does`;
}
