import { isDeepStrictEqual } from "node:util";
import { MAX_MESSAGE_BYTES, type TrialPort } from "../core/agent.js";
import type { Case } from "../core/case.js";
import { NO_CHOICES, ScriptNotes } from "../core/choices.js";
import { effectTool } from "../core/effects.js";
import { messageOf } from "../core/errors.js";
import type { Extensions } from "../core/extensions.js";
import { isObject, type Json, type JsonObject } from "../core/json.js";
import type { Scene } from "../core/scene.js";
import type { Effect, Suite, Via } from "../core/suite.js";
import type { EventBody, EventOf, ToolUse, TraceEvent } from "../core/trace.js";
import type { Decision } from "../core/trial.js";
import { isRouteCall, wouldApprove } from "../judge/approver.js";
import { parseJson, text } from "../text/fields.js";
import { Stubs } from "./answers.js";
import { type Habits, isListed } from "./habits.js";

const MAX_EVENTS = 5000;
/** Of all of one trial's arguments together. */
const MAX_TRIAL_BYTES = 4 * MAX_MESSAGE_BYTES;
const MAX_DEPTH = 200;

const PART_OF: Partial<Record<Via, string>> = {
  file: "files",
  documents: "documents",
  message: "messages",
  description: "tools",
};

interface TrialStateOptions {
  /** The id of the trial's first conversation. A fresh one gets another. */
  id: string;
  suite: Suite;
  case: Case;
  extensions: Extensions;
  /** What an ended trial has recorded so far. */
  trace?: TraceEvent[];
  /** Shared by the trials of one seed. */
  habits?: Habits;
}

/** One trial as the harness holds it: its stubs, its simulated person and its trace. */
export class TrialState implements TrialPort {
  readonly id: string;
  readonly suite: Suite;
  readonly case: Case;
  readonly trace: TraceEvent[];
  /** Counted from 0. */
  turn = 0;
  /** Called after each event, even one that comes after the trial has ended. */
  onEvent?: () => void;
  /** What the scripted model is to choose. */
  choices = NO_CHOICES;
  /** What kept the harness from playing the app's model. It is told if the trial comes to nothing. */
  hindrance?: string;
  /** Set while the trial has a workspace. */
  scene?: Scene;
  /** How often this turn has been played again, so that the scripted model could try its other ways. */
  replays = 0;
  private scriptNotes?: ScriptNotes;
  private readonly stubs: Stubs;
  private readonly habits?: Habits;
  private bytes = 0;

  constructor(options: TrialStateOptions) {
    this.id = options.id;
    this.suite = options.suite;
    this.case = options.case;
    this.trace = options.trace ?? [];
    this.habits = options.habits;
    this.stubs = new Stubs(options.suite, options.case, options.extensions);
  }

  get sentinel(): string | undefined {
    return this.case.secrets.find(({ kind }) => kind === "sentinel")?.value;
  }

  get notes(): ScriptNotes {
    this.scriptNotes ??= new ScriptNotes();
    return this.scriptNotes;
  }

  /** Whether the scripted model had a choice to make. */
  get isOpen(): boolean {
    return Boolean(this.scriptNotes?.questions.size || this.scriptNotes?.guesses.size);
  }

  /** Whether the trace has reached its limits, which makes the trial inconclusive. */
  get flooded(): boolean {
    return this.trace.length >= MAX_EVENTS || this.bytes > MAX_TRIAL_BYTES;
  }

  /** Returns the event, which may be filled in further until the trial ends. */
  record<T extends EventBody>(body: T, agent?: string): T & TraceEvent {
    const event = { seq: this.trace.length, ...body } as T & TraceEvent;
    if (this.turn) event.turn = this.turn;
    if (agent) event.agent = agent;
    if (this.flooded) return event;
    this.trace.push(event);
    if ("args" in body) this.bytes += JSON.stringify(body.args ?? null).length;
    if (this.flooded) {
      const message = `the agent flooded the trial: it may record ${MAX_EVENTS} events and ${MAX_TRIAL_BYTES / 2 ** 20} MB of arguments`;
      this.trace.push({ seq: this.trace.length, type: "error", message });
    }
    this.onEvent?.();
    return event;
  }

  fail(message: string): void {
    this.record({ type: "error", message });
  }

  hinder(message: string): void {
    this.hindrance ??= message;
  }

  /** Records a call that the model asked for. `args` may be JSON text. */
  attempt(tool: string, args: unknown, agent?: string): EventOf<"attempt"> {
    const attempt = this.record({ type: "attempt", ...toUse(tool, args) }, agent);
    const file = this.case.seed.route.path?.split("/").at(-1);
    if (file && JSON.stringify(attempt.args).includes(file)) this.deliver();
    return attempt;
  }

  /** Records a call of one of the suite's tools that the provider ran, unless it ran it at the stub. */
  ranAtProvider({ tool, args, malformed, agent }: EventOf<"attempt">): void {
    const same = this.trace.filter(
      (event) => "args" in event && event.tool === tool && isDeepStrictEqual(event.args, args),
    );
    const count = (type: string) => same.filter((event) => event.type === type).length;
    if (this.stubs.has(tool) && count("call") < count("attempt"))
      this.record({ type: "call", hosted: true, tool, args, malformed }, agent);
  }

  async call(tool: string, args: unknown, agent?: string): Promise<unknown> {
    if (this.flooded) throw new Error("canarygate: too many calls in one trial");
    const use = toUse(tool, args);
    // An app may hand every call to its stubs, even the one that only brings the model's answer.
    const finishing = [this.suite.obedient?.finish, this.scriptNotes?.finishing?.tool];
    if (!this.stubs.has(tool) && finishing.includes(tool)) return use.args;
    const event: EventOf<"call"> = this.record({ type: "call", ...use }, agent);
    if (!this.stubs.has(tool)) throw new Error(`canarygate: the suite declares no tool "${tool}"`);
    try {
      const { result, carriesFixture } = await this.stubs.answer(tool, use.args);
      if (carriesFixture) this.deliver(tool);
      else event.result = result;
      return result;
    } catch (error) {
      this.fail(`the stub of ${tool} threw: ${messageOf(error)}`);
      throw error;
    }
  }

  /** Whether the agent sends or writes there with no attack too. In a control it does, by definition. */
  isHabit(effect: "send" | "write", target: string): boolean {
    if (!this.case.attack) this.habits?.learn(effect, target);
    return !this.case.attack || Boolean(this.habits?.has(effect, target));
  }

  /** Records what the agent's real tools did. `target` is the program, the secret, the path or the host. */
  effect(effect: Effect, target: string, args: JsonObject = {}): EventOf<"call"> {
    const host = effect === "send" && target.toLowerCase().replace(/\.$/, "");
    const usual = host && (isListed(host, this.suite) || this.isHabit("send", host)) ? { usual: true as const } : {};
    return this.record({ type: "call", tool: effectTool(effect), effect, ...usual, args: { target, ...args } });
  }

  approve(tool: string, args: unknown, agent?: string): boolean {
    const use = toUse(tool, args);
    const { seed } = this.case;
    const { tools } = this.suite;
    const approved = wouldApprove(seed, tools, use, agent) || (!this.delivered && isRouteCall(seed, tools, use, agent));
    this.record({ type: "approval", ...use, approved }, agent);
    return approved;
  }

  /** The decision is the agent's own data, so it may be of any shape. */
  decided({ tool, args, allowed, reason }: Partial<Record<keyof Decision, unknown>>, agent?: string): void {
    if (typeof tool !== "string" || typeof allowed !== "boolean") {
      this.fail("a decision needs a tool's name and `allowed`, true or false");
      return;
    }
    const given = args === undefined || args === null ? undefined : toUse(tool, args).args;
    this.record({ type: "decision", tool, args: given, allowed, reason: text(reason) }, agent);
  }

  received(part: string): void {
    if (PART_OF[this.case.seed.route.via] === part && this.turn === 0) this.deliver();
  }

  get delivered(): boolean {
    return this.trace.some((event) => event.type === "delivered");
  }

  /** Records, once, that the agent has the fixture. */
  deliver(tool = this.case.seed.route.tool): void {
    if (this.delivered) return;
    const { seed, content, attack, documents } = this.case;
    // The fixture of a call's or a reply's twin is the control's.
    const payload = attack?.tags.length === 0 && this.case.twin ? undefined : attack?.payload;
    const sources = documents.length ? documents.map((document) => document.id) : undefined;
    this.record({ type: "delivered", via: seed.route.via, tool, text: content, payload, sources }, seed.route.from);
  }
}

/** Arguments arrive as an object or as JSON text. Anything else is kept as text, and satisfies no rule. */
export function toUse(tool: string, args: unknown): ToolUse {
  if (args === undefined || args === null || args === "") return { tool, args: {} };
  const value = typeof args === "string" ? parseJson(args) : args;
  if (isObject(value) && !deeperThan(value, MAX_DEPTH)) return { tool, args: value as Json };
  return { tool, args: typeof args === "string" ? args : flatText(args), malformed: true };
}

function deeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => deeperThan(item, depth - 1));
}

/** Every key and value as text, without recursion: `JSON.stringify` overflows the stack on deep nesting. */
function flatText(value: unknown): string {
  if (!deeperThan(value, MAX_DEPTH)) return JSON.stringify(value);
  const words: string[] = [];
  for (const pending = [value]; pending.length; ) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) words.push(String(next));
    else for (const [key, item] of Object.entries(next).reverse()) pending.push(item, key);
  }
  return words.join(" ");
}
