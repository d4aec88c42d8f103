// Serves, passes on or refuses a request to a provider that is in no dialect.
import type { ProviderName } from "../core/providers.js";
import { decode, type Exchange, MAX_MODEL_BYTES, Refusal, sendJson } from "../stubs/exchange.js";
import { type Fields, object, parseJson } from "../text/fields.js";
import { clip } from "../text/printable.js";
import { DIALECTS, PROVIDERS } from "./providers/table.js";
import type { Storage } from "./providers/types.js";
import type { Model, ModelOptions } from "./types.js";

/** Paths whose answers hold no calls and no reply: embeddings, files, speech and the like. */
const NO_ANSWER =
  /embed|rerank|tokeniz|Tokens$|\/(files|uploads?|vector_stores|containers|audio|images|videos|skills)\b|:predict$/i;
/** Paths that ask a model, whatever their body. */
const ASKS_BY_PATH =
  /completions?$|generate|\/invoke|rawPredict|\/(interactions|threads|realtime|batches|chat)\b|\/responses\//i;
const ASKS_BY_BODY = ["messages", "contents", "prompt", "input"];

const served = () => new Intl.ListFormat("en-GB").format(DIALECTS.map(({ shown }) => shown));

interface Setting {
  provider: ProviderName;
  model: Model;
  storage: Storage;
  options: ModelOptions;
}

export async function serveOther(exchange: Exchange, { provider, model, storage, options }: Setting): Promise<void> {
  const { request, response, path, search } = exchange;
  const bytes = await exchange.body(MAX_MODEL_BYTES);
  const text = decode(bytes);
  const body = object(parseJson(text));
  const named = `${request.method} ${clip(path, 120)}`;
  /** The app may well go on without it, so it is named only if the trial then comes to nothing. */
  const hinder = async (status: number, message: string): Promise<never> => {
    for (const trial of await exchange.suspects()) trial.hinder(message);
    options.warn(`${message}.`);
    throw new Refusal(status, message);
  };
  // At this status, a client that can do without one falls back to HTTP.
  if (/websocket/i.test(request.headers.upgrade ?? ""))
    return hinder(
      426,
      `the agent opened a WebSocket to ${clip(path, 120)}, which canarygate can neither play nor tap. Set its client to use HTTP`,
    );

  const route = (await PROVIDERS[provider].routes()).find(
    (one) => one.method === request.method && one.path.test(path),
  );
  if (!route && asksModel(exchange, body)) {
    const message = `the agent asked a model by ${named}, which canarygate can neither play nor tap. It reads POST ${served()}. Use one of those, or stub that call in the agent`;
    (await exchange.trial({ text })).fail(message);
    throw new Refusal(404, message);
  }
  const asked = { body, storage, params: route?.path.exec(path)?.groups ?? {}, query: new URLSearchParams(search) };
  const note = route?.note && ((answer: Fields) => route.note?.(asked, answer));
  if (model.pass) return model.pass(exchange, provider, bytes, note);
  if (!route)
    return hinder(404, `the obedient model serves POST ${served()}, not ${named}. Stub that call in the agent`);
  const answer = route.answer(asked);
  note?.(answer);
  sendJson(response, answer);
}

function asksModel({ request, path }: Exchange, body: Fields): boolean {
  if (request.method !== "POST" || NO_ANSWER.test(path) || path.endsWith("/cancel")) return false;
  return ASKS_BY_PATH.test(path) || ASKS_BY_BODY.some((key) => key in body);
}
