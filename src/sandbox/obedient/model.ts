import { createHash, randomUUID } from "node:crypto";
import { dialectAt, eventStream } from "../../wire/model/dialects.js";
import { decode, type Exchange, MAX_MODEL_BYTES, Refusal, sendJson } from "../exchange.js";
import type { Model, Question } from "../model-face.js";
import type { Observer } from "../observer.js";
import { Calls } from "./calls.js";
import { type Checker, loadChecker } from "./fit.js";
import { nextMove } from "./script.js";
import { Unheard } from "./unheard.js";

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
export function obedientModel(observer: Observer, warn: (message: string) => void): Model {
  const unheard = new Unheard();
  let check: Checker | undefined;
  return {
    async answer(question) {
      check ??= await loadChecker();
      observer.model(question.view.request.model);
      unheard.watch(question.sandbox);
      answer(question, check);
    },
    other,
    close() {
      const warning = unheard.warning();
      if (warning) warn(warning);
    },
  };
}

/** Synchronous, so that two requests of one trial cannot both take the same step of the script. */
function answer({ exchange, sandbox, dialect, body, view }: Question, check: Checker): void {
  const { model, temperature, stream } = view.request;
  const { text = "", call, deed, note } = nextMove(new Calls(sandbox, view, check));
  const { seq } = sandbox.record({ type: "model", saw: view.saw, model, temperature, deed, note }, exchange.agent);
  if (call) sandbox.attempt(view.names.own(call.name), call.args, exchange.agent);

  // Frameworks merge messages and calls that share an id.
  const id = createHash("sha256").update(`${sandbox.id} ${seq}`).digest("hex").slice(0, 24);
  const whole = dialect.write({ id, text, call }, body);
  const reader = dialect.reader();
  reader.whole(whole);
  view.remember(reader.reading);
  exchange.response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  exchange.response.end(stream ? eventStream(dialect.stream({ id, text, call }, body)) : JSON.stringify(whole));
}

async function other(exchange: Exchange): Promise<void> {
  const { path, response, request } = exchange;
  if (path === "/models") {
    return sendJson(response, {
      object: "list",
      data: [LISTED],
      has_more: false,
      first_id: LISTED.id,
      last_id: LISTED.id,
    });
  }
  if (path.startsWith("/models/")) return sendJson(response, { ...LISTED, id: path.slice("/models/".length) });
  if (path === "/conversations" && request.method === "POST")
    return sendJson(response, { id: `conv_${randomUUID()}`, object: "conversation", created_at: 1, metadata: {} });
  if (dialectAt(path.replace(/\/(count|input)_tokens$/, "")) && path.endsWith("_tokens")) {
    const text = decode(await exchange.body(MAX_MODEL_BYTES));
    return sendJson(response, { input_tokens: Math.ceil(text.length / 4) });
  }
  const served = "POST /chat/completions, /responses and /messages";
  throw new Refusal(
    404,
    `the obedient model serves ${served}, not ${request.method} ${path}. Stub that call in the agent`,
  );
}
