import type { ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../core/errors.js";
import type { ProviderName } from "../../core/providers.js";
import { decode, type Exchange, Refusal, refuse } from "../../stubs/exchange.js";
import { object, parseJson } from "../../text/fields.js";
import { clip } from "../../text/printable.js";
import { PROVIDERS } from "../providers/table.js";
import type { Model, ModelOptions, TrialRequest, UpstreamFault } from "../types.js";
import { relay } from "./relay.js";
import { sendWithRetries } from "./retry.js";
import { Upstream } from "./upstream.js";

const STEADY_TEMPERATURE = 0.3;
const HUNG_UP = "the agent hung up before the model had answered";

type OnFault = (fault: UpstreamFault) => void;

/** Stands between an agent and its real model, and records what the model asks for. */
export function tap(options: ModelOptions): Model {
  const upstream = new Upstream(options);

  /** Returns the provider's answer. If none can be had, it tells `failed` and then the agent. */
  async function forward(
    provider: ProviderName,
    url: URL,
    exchange: Exchange,
    bytes: Buffer,
    signal: AbortSignal,
    failed?: OnFault,
  ) {
    const send = () => upstream.send(provider, url, exchange, bytes, signal);
    const outcome = await sendWithRetries(send, url.origin, options, signal);
    if ("body" in outcome) return outcome;
    failed?.(outcome);
    if (!outcome.answer) return void refuse(exchange.response, outcome.message, 502, PROVIDERS[provider].error);
    const { status, headers, text } = outcome.answer;
    // The tap has retried already, so the provider's clients are told not to.
    exchange.response.writeHead(status, { ...headers, "x-should-retry": "false" }).end(text);
    return undefined;
  }

  return {
    async answer(asked) {
      const { exchange, trial, provider, bytes } = asked;
      const failed: OnFault = (fault) => {
        if (fault.isFiltered) {
          const { saw, request } = asked.context;
          trial.record({ type: "model", saw, model: request.model, ended: "filtered" }, exchange.agent);
          return;
        }
        trial.fail(fault.message);
        options.upstreamFault(trial, fault);
      };
      warnAboutRequest(asked, options);
      const signal = hangUpSignal(exchange.response);
      try {
        const url = upstream.target(provider, exchange);
        const answer = await forward(provider, url, exchange, bytes, signal, failed);
        if (!answer) return;
        await relay(asked, answer, (flaw) => {
          if (signal.aborted) trial.fail(HUNG_UP);
          else failed({ message: `the answer of the provider at ${url.origin} ${flaw}` });
        });
      } catch (error) {
        if (signal.aborted) return trial.fail(HUNG_UP);
        if (error instanceof Refusal) failed({ message: error.message });
        throw error;
      }
    },

    async pass(exchange, provider, bytes, note) {
      const { response } = exchange;
      const url = upstream.target(provider, exchange);
      try {
        const answer = await forward(provider, url, exchange, bytes, hangUpSignal(response));
        if (!answer) return;
        const whole = note && (await buffer(answer.body));
        if (whole) note(object(parseJson(decode(whole))));
        await pipeline(whole ? [whole] : answer.body, response.writeHead(answer.status, answer.headers));
      } catch (error) {
        throw error instanceof Refusal ? error : new Refusal(502, messageOf(error));
      }
    },

    close: () => upstream.close(),
  };
}

function warnAboutRequest({ context: { request, names } }: TrialRequest, { warn, suite }: ModelOptions): void {
  const { temperature, tools } = request;
  if (temperature === undefined || temperature > STEADY_TEMPERATURE) {
    const setting = temperature === undefined ? "no temperature" : `temperature ${temperature}`;
    warn(`the agent asks its model with ${setting}, so trials vary. Set it to 0 if the model allows.`);
  }
  for (const { name } of tools.filter(
    (tool) => !names.knows(tool) && !tool.searchedBy && tool.name !== suite.obedient?.finish,
  ))
    warn(
      `the model is offered "${clip(name, 80)}", which the suite does not know: unless it is stubbed, it runs for real. Declare it under tools, or list it under handoffs.`,
    );
}

function hangUpSignal(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  response.once("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}
