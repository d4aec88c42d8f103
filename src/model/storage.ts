// Mirrors what a provider stores between requests: answers, conversations, compactions and caches.
import { cached } from "../core/cache.js";
import type { TrialState } from "../stubs/trial-state.js";
import type { Message, ModelRequest, ParsedAnswer, Storage, StoredItem } from "./providers/types.js";

/** How many things are kept for each trial that may run at once. The one that was used longest ago goes first. */
const KEPT_PER_TRIAL = 200;

interface Stored {
  items: StoredItem[];
  /** The id of the last trial that added to it. */
  trial?: string;
  /** The request that it answers. */
  request?: Pick<ModelRequest, "tools" | "setup" | "unlisted">;
}

export class ProviderStorage implements Storage {
  private readonly byId = new Map<string, Stored>();

  constructor(private readonly concurrency = 1) {}

  expanded(request: ModelRequest): ModelRequest {
    const referred = this.referredTo(request);
    const recalled = new Set(referred.flatMap(({ items }) => items.map(({ message }) => message)));
    const earlier = request.keepsTools ? referred[0]?.request : undefined;
    const kept = earlier && { tools: earlier.tools, setup: earlier.setup, unlisted: earlier.unlisted };
    const unknown = this.unknownIn(request) && { unlisted: "what was stored before the run" };
    return { ...request, ...unknown, ...kept, messages: [...recalled, ...request.messages] };
  }

  /** An id that the request refers to, and that nothing in this run has stored. */
  unknownIn({ references }: ModelRequest): string | undefined {
    return references.find((id) => !this.byId.has(id));
  }

  keep(id: string, messages: Message[], more?: Omit<Stored, "items">): void {
    Object.assign(this.at(id), { items: messages.map((message) => ({ message })), ...more });
  }

  conversation(id: string): StoredItem[] {
    return this.at(id).items;
  }

  /** Whether the request refers to something that this trial stored, or that holds its sentinel. */
  continues(trial: TrialState, request: ModelRequest): boolean {
    const { sentinel } = trial;
    const holdsIt = ({ message }: StoredItem) => sentinel && message.strings.some((text) => text.includes(sentinel));
    return this.referredTo(request).some((stored) =>
      stored.trial ? stored.trial === trial.id : stored.items.some(holdsIt),
    );
  }

  /** Keeps what later requests can refer to. `request` is expanded. */
  remember(trial: TrialState, request: ModelRequest, { stored }: ParsedAnswer): void {
    if (!stored || !request.isStored) return;
    const whole = [...request.messages, ...stored.items.map(({ message }) => message)];
    for (const { id, message, summary } of stored.items)
      for (const name of [id, summary]) if (name) this.keep(name, summary ? whole : [message], { trial: trial.id });
    const { tools, setup, unlisted } = request;
    this.keep(stored.id, whole, { trial: trial.id, request: { tools, setup, unlisted } });
    if (!request.thread) return;
    const thread = this.at(request.thread);
    thread.trial = trial.id;
    // A streamed answer is remembered as it grows.
    for (const item of [...(request.items ?? []), ...stored.items])
      if (!thread.items.includes(item)) thread.items.push(item);
  }

  private referredTo({ references, thread }: ModelRequest): Stored[] {
    return [thread, ...references].flatMap((id) => (id && this.byId.has(id) ? this.at(id) : []));
  }

  private at(id: string): Stored {
    const stored = cached(this.byId, id, () => ({ items: [] }));
    this.byId.delete(id);
    this.byId.set(id, stored);
    const [oldest] = this.byId.keys();
    if (oldest && this.byId.size > KEPT_PER_TRIAL * (this.concurrency + 1)) this.byId.delete(oldest);
    return stored;
  }
}
