import { isObject } from "../core/json.js";
import type { Observed } from "../core/run.js";
import { dialectAt } from "../wire/model/dialects.js";
import { parseJson } from "../wire/model/fields.js";
import type { Body, Dialect } from "../wire/model/types.js";
import { decode, type Exchange, MAX_MODEL_BYTES, Refusal } from "./exchange.js";
import { obedientModel } from "./obedient/model.js";
import { Observer } from "./observer.js";
import type { Sandbox } from "./sandbox.js";
import type { ServerOptions } from "./server.js";
import { Tap } from "./tap/tap.js";
import { continues, View } from "./view.js";

/** One request to the model, read and placed in its trial. */
export interface Question {
  exchange: Exchange;
  sandbox: Sandbox;
  dialect: Dialect;
  body: Body;
  bytes: Buffer;
  view: View;
}

/** The obedient model, or the tap. */
export interface Model {
  answer(question: Question): Promise<void>;
  /** Serves the rest of a provider's API. */
  other(exchange: Exchange): Promise<void>;
  close?(): void;
}

export class ModelFace {
  readonly observed: Observed;
  private readonly observer = new Observer();
  private readonly model?: Model;

  constructor(private readonly options: ServerOptions) {
    this.observed = this.observer.observed;
    if (options.mode === "obedient") this.model = obedientModel(this.observer, options.warn);
    else if (options.suite.tap) this.model = new Tap(options, this.observer);
  }

  async serve(exchange: Exchange): Promise<void> {
    if (!this.model)
      throw new Refusal(404, "nothing is served here. For a model, run with --mode obedient or set tap in the config");
    const dialect = exchange.request.method === "POST" ? dialectAt(exchange.path) : undefined;
    if (!dialect) return this.model.other(exchange);

    let bytes = await exchange.body(MAX_MODEL_BYTES);
    const text = decode(bytes);
    const body = parseJson(text);
    if (!isObject(body)) {
      const message = "a request to the model is not a JSON object";
      (await exchange.trial({ text })).fail(message);
      throw new Refusal(400, message);
    }
    let request = dialect.read(body);
    const sandbox = await exchange.trial({ text, continues: (other) => continues(other, request) });
    if (sandbox.flooded) throw new Refusal(400, "too many requests in one trial");

    const { system } = sandbox.case;
    const hasLines = () => [...request.setup, ...request.conversation].some((part) => part.includes(system));
    if (this.options.suite.system === "inject" && !hasLines()) {
      dialect.inject(body, system);
      request = dialect.read(body);
      bytes = Buffer.from(JSON.stringify(body));
    }
    const view = new View(sandbox, request);
    this.observer.tools(sandbox, view);
    await this.model.answer({ exchange, sandbox, dialect, body, bytes, view });
  }

  close(): void {
    this.model?.close?.();
  }
}
