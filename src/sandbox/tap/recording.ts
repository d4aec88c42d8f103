import { createParser } from "eventsource-parser";
import { isObject } from "../../core/json.js";
import type { EventOf } from "../../core/trace.js";
import { clip } from "../../text/printable.js";
import { parseJson } from "../../wire/model/fields.js";
import type { AnswerReader } from "../../wire/model/types.js";
import type { Question } from "../model-face.js";
import type { Observer } from "../observer.js";

/** For the budget alone, when a provider reports no usage. */
const BYTES_PER_TOKEN = 4;

/** Reads a provider's answer as it passes, and writes what it holds into the trace. */
export class Recording {
  private readonly event: EventOf<"model">;
  private readonly reader: AnswerReader;
  private readonly decoder = new TextDecoder();
  private readonly events = createParser({ onEvent: ({ data }) => this.read(data) });
  private text = "";
  private unreadable?: string;
  private recorded = 0;
  private counted = 0;

  constructor(
    private readonly question: Question,
    private readonly observer: Observer,
    private readonly streamed: boolean,
  ) {
    const { sandbox, view, dialect, exchange } = question;
    const { model, temperature } = view.request;
    this.reader = dialect.reader();
    this.event = sandbox.record({ type: "model", saw: view.saw, model, temperature }, exchange.agent);
  }

  /** Call it before the agent gets the chunk, so that an attempt is in the trace before the agent can act on it. */
  feed(chunk: Uint8Array): void {
    const text = this.decoder.decode(chunk, { stream: true });
    if (this.streamed) this.events.feed(text);
    else this.text += text;
    this.update();
  }

  /** Returns why the answer cannot be trusted, if it cannot. */
  end(): string | undefined {
    // The last event may lack its blank line.
    if (this.streamed) this.events.feed("\n\n");
    else this.read(this.text);
    this.reader.flush();
    this.update();
    const { error, complete, tokens } = this.reader.reading;
    if (tokens === undefined) this.count(Math.ceil(this.question.bytes.length / BYTES_PER_TOKEN));
    this.observer.model(this.event.model);
    if (error) return `reports an error: ${clip(error, 1000)}`;
    if (this.unreadable !== undefined) return `cannot be read: ${clip(this.unreadable, 200) || "(no body)"}`;
    return complete ? undefined : "was cut short";
  }

  private read(data: string): void {
    const value = parseJson(data);
    if (!this.streamed) {
      if (isObject(value)) this.reader.whole(value);
      if (!this.reader.reading.complete) this.unreadable = data;
    } else if (data.trim() === "[DONE]") this.reader.event("[DONE]");
    else if (isObject(value)) this.reader.event(value);
    else if (data.trim()) this.unreadable ??= data;
  }

  private update(): void {
    const { sandbox, view, exchange } = this.question;
    const { reading } = this.reader;
    for (const { name, args } of reading.calls.slice(this.recorded))
      sandbox.attempt(view.names.own(name), args, exchange.agent);
    this.recorded = reading.calls.length;
    this.event.model = reading.model ?? this.event.model;
    this.event.tokens = reading.tokens;
    this.count(reading.tokens ?? 0);
    view.remember(reading);
  }

  private count(tokens: number): void {
    this.observer.observed.tokens += tokens - this.counted;
    this.counted = tokens;
  }
}
