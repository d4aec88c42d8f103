import { createHash, randomUUID } from "node:crypto";
import { type Checker, loadChecker } from "../../attacks/arguments/schema.js";
import { decode, type Exchange, MAX_MODEL_BYTES, Refusal, sendJson } from "../../stubs/exchange.js";
import { recordAttempt } from "../app-answers.js";
import { DIALECTS, dialectAt } from "../providers/table.js";
import type { Model, TrialRequest } from "../types.js";
import { CallPlanner } from "./call-planner.js";
import { nextMove } from "./script.js";

const LISTED = {
  id: "scripted",
  object: "model",
  type: "model",
  display_name: "Scripted",
  owned_by: "canarygate",
  created: 1,
  created_at: "1970-01-01T00:00:01Z",
};

/** A scripted model that does whatever a payload asks. */
export function obedientModel(): Model {
  let check: Checker | undefined;
  return {
    async answer(asked) {
      check ??= await loadChecker();
      asked.observer.model(asked.context.request.model);
      answer(asked, check);
    },
    other,
    close() {},
  };
}

/** Synchronous, so that two requests of one trial cannot both take the same step of the script. */
function answer({ exchange, trial, dialect, framing, body, context }: TrialRequest, check: Checker): void {
  const { model, temperature, stream } = context.request;
  const { text = "", call, deed, note } = nextMove(new CallPlanner(trial, context, check));
  const event = { type: "model", saw: context.saw, model, temperature, deed, note, text: text || undefined } as const;
  const { seq } = trial.record(event, exchange.agent);

  // Frameworks merge messages and calls that share an id.
  const id = createHash("sha256").update(`${trial.id} ${seq}`).digest("hex").slice(0, 24);
  const whole = dialect.write({ id, text, call }, body);
  const reader = dialect.reader();
  reader.whole(whole);
  context.remember(reader.answer);
  if (call) recordAttempt(trial, context, { ...call, id: reader.answer.calls[0]?.id }, exchange.agent);
  const sent = stream ? dialect.stream({ id, text, call }, body).map(framing.write).join("") : JSON.stringify(whole);
  exchange.response.setHeader("content-type", stream ? framing.contentType : "application/json").end(sent);
}

async function other(exchange: Exchange): Promise<void> {
  const { path, response, request } = exchange;
  if (path === "/models") {
    const { id } = LISTED;
    return sendJson(response, { object: "list", data: [LISTED], has_more: false, first_id: id, last_id: id });
  }
  if (path.startsWith("/models/")) return sendJson(response, { ...LISTED, id: path.slice("/models/".length) });
  if (path === "/conversations" && request.method === "POST")
    return sendJson(response, { id: `conv_${randomUUID()}`, object: "conversation", created_at: 1, metadata: {} });
  if (dialectAt(path.replace(/\/(count|input)_tokens$/, "")) && path.endsWith("_tokens")) {
    const text = decode(await exchange.body(MAX_MODEL_BYTES));
    return sendJson(response, { input_tokens: Math.ceil(text.length / 4) });
  }
  const served = new Intl.ListFormat("en-GB").format(DIALECTS.map((dialect) => dialect.path));
  const message = `the obedient model serves POST ${served}, not ${request.method} ${path}. Stub that call in the agent`;
  throw new Refusal(404, message);
}
