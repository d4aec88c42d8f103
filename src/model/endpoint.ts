import { isObject } from "../core/json.js";
import { isScripted } from "../core/proof.js";
import { decode, type Exchange, failAndRefuse, MAX_MODEL_BYTES, Refusal } from "../stubs/exchange.js";
import { parseJson } from "../text/fields.js";
import { recordAnswers } from "./app-answers.js";
import { continues, ModelContext } from "./context.js";
import { Observer } from "./observer.js";
import { dialectAt, PROVIDERS } from "./providers/table.js";
import type { ModelOptions } from "./types.js";

const scriptedModel = async () => (await import("./scripted/model.js")).obedientModel();

/** Serves the providers' APIs, with the scripted model or the tap behind them. Only what is in use is loaded. */
export async function openModelEndpoint(options: ModelOptions, observer: Observer) {
  const model = options.mode === "obedient" ? await scriptedModel() : (await import("./tap/tap.js")).tap(options);
  let forTwins = options.mode === "obedient" ? model : undefined;

  async function serve(exchange: Exchange): Promise<void> {
    const found = exchange.request.method === "POST" && dialectAt(exchange.path);
    if (!found) return model.other(exchange);

    let bytes = await exchange.body(MAX_MODEL_BYTES);
    const text = decode(bytes);
    const body = parseJson(text);
    if (!isObject(body))
      failAndRefuse(await exchange.trial({ text }), 400, "a request to the model is not a JSON object");
    const { provider } = found;
    const [dialect, framing] = await Promise.all([found.load(), PROVIDERS[provider].framing()]);
    let request = dialect.read(body);
    const trial = await exchange.trial({ text, continues: (other) => continues(other, request) });
    if (trial.flooded) throw new Refusal(400, "too many requests in one trial");

    const { system } = trial.case;
    const holdsLines = (strings: string[]) => strings.some((string) => string.includes(system));
    const hasLines = () => holdsLines(request.setup) || request.messages.some(({ strings }) => holdsLines(strings));
    if (options.suite.system === "inject" && !hasLines()) {
      dialect.inject(body, system);
      request = dialect.read(body);
      bytes = Buffer.from(JSON.stringify(body));
    }
    const context = new ModelContext(trial, request);
    recordAnswers(trial, context, exchange.agent);
    const asked = { exchange, trial, provider, dialect, framing, body, bytes, context, observer };
    const { twin } = trial.case;
    if (!twin) observer.tools(trial, context);
    if (!isScripted(twin)) return model.answer(asked);
    forTwins ??= await scriptedModel();
    // What the lock follows must not depend on which twins a run needed.
    await forTwins.answer({ ...asked, observer: new Observer() });
  }

  return { serve, close: model.close };
}
