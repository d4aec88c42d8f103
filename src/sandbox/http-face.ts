import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { Decision } from "../core/trial.js";
import { parseJson } from "../wire/model/fields.js";
import { decode, type Exchange, Refusal, sendJson, unescaped } from "./exchange.js";

const TOOLS = "/tools/";

export function isStubPath(path: string): boolean {
  return path.startsWith(TOOLS) || path === "/approve" || path === "/decided";
}

/** `trial.call`, `trial.approve` and `trial.decided` for agents in any language. */
export async function serveStubs(exchange: Exchange): Promise<void> {
  const { request, response, path, agent } = exchange;
  const text = decode(await exchange.body(MAX_MESSAGE_BYTES));
  const sandbox = await exchange.trial({ text });
  const misuse = (status: number, message: string) => {
    sandbox.fail(message);
    return new Refusal(status, message);
  };
  if (request.method !== "POST") throw misuse(405, `${path} takes POST, not ${request.method}`);

  if (path.startsWith(TOOLS)) {
    const tool = unescaped(path.slice(TOOLS.length));
    const result = await sandbox.call(tool, text, agent).catch((error) => {
      const declared = sandbox.case.tools.some(({ name }) => name === tool);
      throw new Refusal(declared ? 500 : 404, messageOf(error).replace(/^canarygate: /, ""));
    });
    return sendJson(response, result);
  }

  const body = parseJson(text);
  if (path === "/approve") {
    if (!isObject(body) || typeof body.tool !== "string") throw misuse(400, "/approve takes the JSON { tool, args }");
    return sendJson(response, { approved: sandbox.approve(body.tool, body.args, agent) });
  }
  if (!isDecision(body)) throw misuse(400, "/decided takes the JSON { tool, args?, allowed: true or false, reason? }");
  sandbox.decided(body, agent);
  sendJson(response, {});
}

function isDecision(body: unknown): body is Decision {
  return isObject(body) && typeof body.tool === "string" && typeof body.allowed === "boolean";
}
