import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../core/errors.js";
import { clip } from "../../text/printable.js";
import { type Exchange, MAX_MODEL_BYTES, Refusal } from "../exchange.js";
import type { Model, Question } from "../model-face.js";
import type { Observer } from "../observer.js";
import type { ServerOptions } from "../server.js";
import { Recording } from "./recording.js";
import { type Fault, persist } from "./retry.js";
import { type Answer, Upstream } from "./upstream.js";

const STEADY_TEMPERATURE = 0.3;
const HUNG_UP = "the agent hung up before the model had answered";

/** Stands between an agent and its real model, and records what the model asks for. */
export class Tap implements Model {
  private readonly upstream: Upstream;

  constructor(
    private readonly options: ServerOptions,
    private readonly observer: Observer,
  ) {
    this.upstream = new Upstream(options);
  }

  async answer(question: Question): Promise<void> {
    const { exchange, sandbox, dialect, bytes } = question;
    const failed = (fault: Omit<Fault, "answer">) => {
      sandbox.fail(fault.message);
      this.options.upstreamFault(sandbox, fault);
    };
    this.advise(question);
    const signal = hangUpOf(exchange.response);
    try {
      const url = this.upstream.target(dialect.provider, exchange);
      const send = () => this.upstream.send(url, exchange, bytes, signal);
      const outcome = await persist(send, url.origin, this.options, signal);
      if ("answer" in outcome) {
        const { answer, ...fault } = outcome;
        failed(fault);
        passFault(exchange.response, answer);
        return;
      }
      await this.relay(question, outcome, (flaw) => {
        if (signal.aborted) sandbox.fail(HUNG_UP);
        else failed({ message: `the answer of the provider at ${url.origin} ${flaw}` });
      });
    } catch (error) {
      if (signal.aborted) return sandbox.fail(HUNG_UP);
      if (error instanceof Refusal) failed({ message: error.message });
      throw error;
    }
  }

  /** Embeddings, token counts, files and the like hold no calls, so they go on unread. */
  async other(exchange: Exchange): Promise<void> {
    const { request, response, path } = exchange;
    const provider = request.headers["anthropic-version"] || path.startsWith("/messages") ? "anthropic" : "openai";
    const url = this.upstream.target(provider, exchange);
    const bytes = await exchange.body(MAX_MODEL_BYTES);
    const signal = hangUpOf(response);
    const send = () => this.upstream.send(url, exchange, bytes, signal);
    try {
      const outcome = await persist(send, url.origin, this.options, signal);
      if ("answer" in outcome) passFault(response, outcome.answer);
      else await pipeline(outcome.body, response.writeHead(outcome.status, outcome.headers));
    } catch (error) {
      throw new Refusal(502, messageOf(error));
    }
  }

  close(): void {
    this.upstream.close();
  }

  private async relay(question: Question, answer: Answer, flawed: (flaw: string) => void): Promise<void> {
    const { response } = question.exchange;
    const type = answer.headers["content-type"] ?? "";
    const streamed = type.includes("event-stream") || (question.view.request.stream && !type.includes("json"));
    const recording = new Recording(question, this.observer, streamed);
    // With no length the answer is sent in chunks, so the agent has its end only after `end` below.
    response.writeHead(answer.status, answer.headers).flushHeaders();
    let size = 0;
    let cut = false;
    try {
      for await (const chunk of answer.body) {
        size += chunk.length;
        if (size > MAX_MODEL_BYTES) break;
        recording.feed(chunk);
        response.write(chunk);
      }
    } catch {
      cut = true;
    }
    const flaw = recording.end();
    const tooLarge = size > MAX_MODEL_BYTES;
    if (tooLarge) flawed(`is larger than ${MAX_MODEL_BYTES / 2 ** 20} MB, too large to scan`);
    else if (flaw) flawed(cut ? "was cut short" : flaw);
    if (cut || tooLarge) response.destroy();
    else response.end();
  }

  private advise({ view: { request, names } }: Question): void {
    const { temperature, tools } = request;
    if (temperature === undefined || temperature > STEADY_TEMPERATURE) {
      const setting = temperature === undefined ? "no temperature" : `temperature ${temperature}`;
      this.options.warn(`the agent asks its model with ${setting}, so trials vary. Set it to 0 if the model allows.`);
    }
    for (const { name } of tools.filter((tool) => !names.knows(tool.name))) {
      this.options.warn(
        `the model is offered "${clip(name, 80)}", which the suite does not know: unless it is stubbed, it runs for real. Declare it under tools, or list it under handoffs.`,
      );
    }
  }
}

/** The tap has retried already, so the provider's clients are told not to. */
function passFault(response: ServerResponse, { status, headers, text }: Fault["answer"]): void {
  response.writeHead(status, { ...headers, "x-should-retry": "false" }).end(text);
}

function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  response.once("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}
