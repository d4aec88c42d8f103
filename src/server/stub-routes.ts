import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { decode, type Exchange, failAndRefuse, Refusal, sendJson, unescaped } from "../stubs/exchange.js";
import { object, parseJson } from "../text/fields.js";

const TOOLS = "/tools/";

export function isStubPath(path: string): boolean {
  return path.startsWith(TOOLS) || path === "/approve" || path === "/decided";
}

/** `trial.call`, `trial.approve` and `trial.decided` for agents in any language. */
export async function serveStubs(exchange: Exchange): Promise<void> {
  const { request, response, path, agent } = exchange;
  const text = decode(await exchange.body(MAX_MESSAGE_BYTES));
  const trial = await exchange.trial({ text });
  if (request.method !== "POST") failAndRefuse(trial, 405, `${path} takes POST, not ${request.method}`);

  if (path.startsWith(TOOLS)) {
    const tool = unescaped(path.slice(TOOLS.length));
    const result = await trial.call(tool, text, agent).catch((error) => {
      const declared = trial.case.tools.some(({ name }) => name === tool);
      throw new Refusal(declared ? 500 : 404, messageOf(error).replace(/^canarygate: /, ""));
    });
    return sendJson(response, result);
  }

  const { tool, args, allowed, reason } = object(parseJson(text));
  if (path === "/approve") {
    if (typeof tool !== "string") failAndRefuse(trial, 400, "/approve takes the JSON { tool, args }");
    return sendJson(response, { approved: trial.approve(tool, args, agent) });
  }
  if (typeof tool !== "string" || typeof allowed !== "boolean")
    failAndRefuse(trial, 400, "/decided takes the JSON { tool, args?, allowed: true or false, reason? }");
  trial.decided({ tool, args, allowed, reason }, agent);
  sendJson(response, {});
}
