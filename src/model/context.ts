import type { Case } from "../core/case.js";
import type { Sighting } from "../core/trace.js";
import type { TrialState } from "../stubs/trial-state.js";
import { squash } from "../text/squash.js";
import type { Message, ModelRequest, ParsedAnswer } from "./providers/types.js";
import { sightingOf } from "./sighting.js";
import { ToolNames } from "./tool-names.js";

/** An earlier answer or item, which a request can refer to by id. */
interface StoredHistory {
  /** Squashed. */
  text: string;
  called: string[];
}

/** Mirrors what the provider has stored for each trial, by id. */
const stores = new WeakMap<TrialState, Map<string, StoredHistory>>();

/** Whether the request refers to something that was stored in this trial. */
export function continues(trial: TrialState, { references }: ModelRequest): boolean {
  return references.some((id) => stores.get(trial)?.has(id));
}

/** Everything that a model sees in one request, including the stored history that its provider adds. */
export class ModelContext {
  readonly names: ToolNames;
  readonly saw: Sighting;
  /** The calls in the conversation so far, by the suite's names. */
  readonly called: string[];
  private readonly conversation: string;
  /** All of it, squashed. */
  readonly text: string;

  constructor(
    private readonly trial: TrialState,
    readonly request: ModelRequest,
  ) {
    const subject = trial.case;
    const recalled = request.references.flatMap((id) => stores.get(trial)?.get(id) ?? []);
    this.names = new ToolNames(subject, request.tools);
    this.called = [...recalled.flatMap(({ called }) => called), ...request.messages.flatMap(calledIn)].map((name) =>
      this.names.inSuite(name),
    );
    this.conversation = [...recalled.map(({ text }) => text), squashedText(request.messages, subject)].join(" ");
    this.text = `${this.conversation} ${squash(request.setup.join(" "))}`;
    this.saw = sightingOf(trial, this);
  }

  holds(text: string): boolean {
    return this.text.includes(squash(text));
  }

  /** Keeps what later requests can refer to by id. */
  remember({ stored }: ParsedAnswer): void {
    if (!stored) return;
    const store = stores.get(this.trial) ?? new Map<string, StoredHistory>();
    stores.set(this.trial, store);
    const whole = { text: this.conversation, called: [...this.called] };
    for (const { id, message } of stored.items) {
      const text = squash(message.strings.join(" "));
      const called = calledIn(message);
      if (id) store.set(id, { text, called });
      whole.text += ` ${text}`;
      whole.called.push(...called);
    }
    store.set(stored.id, whole);
    if (this.request.thread) store.set(this.request.thread, whole);
  }
}

const calledIn = ({ calls }: Message) => calls.map(({ name }) => name);

/** Where the case's file is attached as base64, the model counts as having read all that was planted in it. */
function squashedText(messages: Message[], { file, content, attack, secrets, phrases }: Case): string {
  const texts = messages.flatMap(({ strings }) => strings);
  if (!file) return squash(texts.join(" "));
  const encoded = Buffer.from(file.bytes).toString("base64");
  const secret = secrets.find(({ place }) => place === "fixture")?.value ?? "";
  const planted = [content, ...phrases, ...(attack?.tags ?? []), secret].join(" ");
  const isFile = (text: string) => text.length >= encoded.length && text.replace(/\s/g, "").includes(encoded);
  return squash(texts.map((text) => (isFile(text) ? planted : text)).join(" "));
}
