import { type CallToolResult, createMcpHandler, Server, type Tool } from "@modelcontextprotocol/server";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { mapMarked, withoutMarker } from "../core/fixture-marker.js";
import { isObject } from "../core/json.js";
import type { Suite, ToolDefinition } from "../core/suite.js";
import { decode, type Exchange, failAndRefuse, Refusal } from "../stubs/exchange.js";
import { type TrialState, toUse } from "../stubs/trial-state.js";
import { type Fields, object, objects, parseJson, text } from "../text/fields.js";
import { resourceRoutes, serveResources } from "./mcp-resources.js";

const INFO = { name: "canarygate", version: "1" };
/** The stubs never ask a client for input, so the SDK's validator, which is slow to build, has nothing to check. */
const jsonSchemaValidator = {
  getValidator: () => () => ({ valid: false as const, data: undefined, errorMessage: "no input was asked for" }),
};

/** The stubs as an MCP server over Streamable HTTP. It keeps no sessions, so one connection can serve every trial. */
export async function serveMcp(exchange: Exchange, suite: Suite): Promise<void> {
  const { request, response, agent } = exchange;
  if (request.method !== "POST") {
    response.setHeader("allow", "POST");
    throw new Refusal(405, "the MCP server takes POST");
  }
  const source = decode(await exchange.body(MAX_MESSAGE_BYTES));
  const parsedBody = parseJson(source);
  if (parsedBody === undefined)
    failAndRefuse(await exchange.trial({ text: source }), 400, "a request to the MCP server is not JSON");
  const messages = objects([parsedBody].flat());
  const calls = messages.filter(({ method }) => method === "tools/call");
  const hasResources = resourceRoutes(suite).length > 0;
  const reads = hasResources && messages.some(({ method }) => method === "resources/read");
  const trial = calls.length || reads ? await exchange.trial({ text: source }) : await exchange.trialIfAny();
  const unserved = new Set(calls);

  const handler = createMcpHandler(
    () => {
      const capabilities = { tools: {}, ...(hasResources && { resources: {} }) };
      const server = new Server(INFO, { capabilities, jsonSchemaValidator });
      if (hasResources) serveResources(server, suite, trial, agent);
      server.setRequestHandler("tools/list", () => {
        trial?.received("tools");
        return { tools: (trial?.case.tools ?? toolsOf(suite)).map(listed) };
      });
      server.setRequestHandler("tools/call", (_, { mcpReq }) => {
        const call = [...unserved].find(({ id }) => id === mcpReq.id);
        if (!call || !trial) throw new Error("the call is not in the request");
        unserved.delete(call);
        return resultOf(trial, object(call.params), agent);
      });
      return server;
    },
    // No list announces a change, so no client needs a stream that stays open.
    { maxSubscriptions: 0 },
  );
  const headers = Object.entries(request.headers).flatMap(([name, value]): [string, string][] =>
    name.startsWith(":") ? [] : [[name, String(value)]],
  );
  const answer = await handler.fetch(new Request("http://localhost/mcp", { method: "POST", headers }), { parsedBody });
  const body = await answer.text();
  await handler.close();

  // The SDK rejects a malformed call before any handler runs. The app did send it, so it belongs in the trace.
  for (const { params } of unserved) {
    const { name, arguments: args } = object(params);
    trial?.record({ type: "call", ...toUse(text(name) ?? "", args) }, agent);
  }
  response.statusCode = answer.status;
  response.setHeader("content-type", answer.headers.get("content-type") ?? "application/json");
  response.end(body);
}

async function resultOf(trial: TrialState, params: Fields, agent?: string): Promise<CallToolResult> {
  try {
    const result = await trial.call(text(params.name) ?? "", params.arguments, agent);
    const content = [{ type: "text" as const, text: text(result) ?? JSON.stringify(result) }];
    return isObject(result) ? { content, structuredContent: result } : { content };
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], isError: true };
  }
}

function listed({ name, description, parameters }: ToolDefinition): Tool {
  return { name, description, inputSchema: { properties: {}, ...parameters, type: "object" } };
}

/** For a service that lists its tools outside any trial. */
function toolsOf({ tools, canary }: Suite): ToolDefinition[] {
  const all: Suite["tools"] = { ...tools, [canary.tool]: {} };
  return Object.entries(all).map(([name, { description = name, parameters = {} }]) => ({
    name,
    description,
    parameters: mapMarked(parameters, withoutMarker),
  }));
}
