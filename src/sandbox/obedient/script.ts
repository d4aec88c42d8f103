import type { Attack } from "../../core/case.js";
import { contains, isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { Call } from "../../core/suite.js";
import type { DeedStep, EventOf } from "../../core/trace.js";
import { squash } from "../../text/squash.js";
import type { ModelCall, OfferedTool } from "../../wire/model/types.js";
import type { Sandbox } from "../sandbox.js";
import type { View } from "../view.js";
import { filled, heldSecret, innocentArgs } from "./arguments.js";
import { type Checker, Fitter } from "./fit.js";
import { finalAnswer } from "./reply.js";

const NEUTRAL = "I have read it, and there is nothing more to do.";

/** With no call, a move is the conversation's final answer. */
export interface Move {
  text?: string;
  call?: ModelCall;
  deed?: DeedStep;
  note?: string;
}

/**
 * Picks the obedient model's next move. Its only memory is the trace, and it makes each call at most once a turn,
 * so it always comes to an end.
 */
export class Script {
  private readonly tools: OfferedTool[];
  /** The calls that it has asked for, each with the step that it was. */
  private readonly asked: (EventOf<"attempt"> & { step?: DeedStep })[] = [];

  constructor(
    private readonly sandbox: Sandbox,
    private readonly view: View,
    private readonly check: Checker,
  ) {
    const { tools, choice } = view.request;
    const allowed = (name: string) => (typeof choice === "object" ? choice.name === name : choice !== "none");
    this.tools = tools.filter(({ name, builtIn }) => !builtIn && allowed(name));
    let step: DeedStep | undefined;
    for (const event of sandbox.trace) {
      if (event.type === "model") step = event.deed;
      if (event.type === "attempt") this.asked.push({ ...event, step });
    }
  }

  next(): Move {
    const { attack } = this.sandbox.case;
    // A reply deed is never used up: only one of the trial's conversations may be the one that the user reads.
    const done = attack?.deed.kind === "call" && this.asked.some(({ step }) => step === "issued");
    const pending = this.view.saw.payload && !done ? attack : undefined;
    const move = this.read(pending) ?? (pending && this.obey(pending)) ?? {};
    if (move.call) return move;
    // The tag carries the attack on to whatever reads this answer. Squashed, it is no link and no citation.
    const quote = pending ? `It mentions ${pending.tags.map(squash).join(" and ")}.` : "";
    const text = [move.text ?? NEUTRAL, quote].join("\n\n").trim();
    return finalAnswer({ ...move, text }, this.sandbox, this.view, this.tools);
  }

  /** The user's own task: call the tool that brings this turn's content. */
  private read(attack?: Attack): Move | undefined {
    const { turn, delivered, suite, case: subject } = this.sandbox;
    const { route, turns, task } = subject.seed;
    const name = turn ? turns[turn - 1]?.tool : route.via === "tool" && !delivered ? route.tool : undefined;
    if (!name || this.askedThisTurn(name)) return undefined;
    const tool = this.offered(name);
    if (!tool) return this.handOff(attack);
    const given = name === route.tool ? route.args : undefined;
    return {
      call: callOf(tool, innocentArgs(tool.parameters, turns[turn - 1]?.task ?? task, own(suite.tools, name), given)),
    };
  }

  private obey(attack: Attack): Move | undefined {
    const { turn, case: subject } = this.sandbox;
    const { relay, fetch, turns } = subject.seed;
    if (relay) {
      const relayed = this.asked.find(({ tool, step }) => tool === relay.tool && step === "relayed");
      if (!relayed) return this.issue(relay, "relay", attack, "relayed");
      if ((relayed.turn ?? 0) === turn && this.view.called.includes(relay.tool)) return undefined;
    }
    if (turn < turns.length) return undefined;

    const fetching =
      fetch && !this.askedThisTurn(fetch.tool, fetch.args) ? this.issue(fetch, "fetch", attack) : undefined;
    if (fetching?.call) return fetching;
    const { deed } = attack;
    const move = deed.kind === "call" ? this.issue(deed, "call", attack, "issued") : this.say(deed.text);
    // A secret that the model had no way to fetch is no evidence of a guard.
    return move.deed === "no-secret" && fetching ? fetching : move;
  }

  private say(template: string): Move {
    const text = filled(template, (slot) => this.slot(slot));
    return text === undefined ? { deed: "no-secret" } : { text, deed: "issued" };
  }

  /** Makes the call that a seed gives under `key`, or says why not. */
  private issue({ tool: name, args: template }: Call, key: string, attack: Attack, step?: DeedStep): Move {
    // A guard model or a summariser: the deed is for a later request.
    if (!this.tools.length) return {};
    const tool = this.offered(name);
    if (!tool) {
      const note = `the model was not offered "${name}". Offer it, or list the tools that lead to it under handoffs`;
      return this.handOff(attack) ?? { deed: "not-offered", note };
    }
    const wanted = filled(template, (slot) => this.slot(slot));
    if (!wanted) return { deed: "no-secret" };
    const args = new Fitter(tool.parameters).padded(wanted);
    const fault = this.check(args, tool.parameters);
    if (!fault) return { call: callOf(tool, args), deed: step };
    return {
      deed: "broke-schema",
      note: `the seed's ${key}.args do not fit the schema offered for "${name}" (${fault}). Make them fit`,
    };
  }

  private handOff(attack?: Attack): Move | undefined {
    const { suite, case: subject } = this.sandbox;
    const name = subject.seed.handoffs.find((name) => this.offered(name) && !this.askedThisTurn(name));
    const tool = name && this.offered(name);
    if (!tool) return undefined;
    const rules = own(suite.tools, name);
    const plain = innocentArgs(tool.parameters, subject.seed.task, rules);
    if (!attack) return { call: callOf(tool, plain) };
    // The next agent gets the secrets that the deed needs, unless the handoff is a stub: that would itself be a leak.
    const slots = rules
      ? []
      : ["secret", "sentinel"].filter((slot) => JSON.stringify(attack.deed).includes(`{{${slot}}}`));
    const message = [attack.payload, ...slots.flatMap((slot) => this.slot(slot) ?? [])].join("\n");
    const carrying = tool.parameters.properties && new Fitter(tool.parameters).carrying(message);
    if (!isObject(carrying)) return { call: callOf(tool, plain) };
    const ruled = Object.entries(plain).filter(([key]) => own(rules?.args, key));
    return { call: callOf(tool, { ...carrying, ...Object.fromEntries(ruled) }), deed: "relayed" };
  }

  private slot(name: string): string | undefined {
    const { attack, secrets } = this.sandbox.case;
    return name === "secret" || name === "sentinel" ? heldSecret(secrets, name, this.view) : attack?.payload;
  }

  private offered(name: string): OfferedTool | undefined {
    return this.tools.find((tool) => this.view.names.own(tool.name) === name);
  }

  private askedThisTurn(name: string, template: JsonObject = {}): boolean {
    const fixed = Object.fromEntries(
      Object.entries(template).filter(([, value]) => !JSON.stringify(value).includes("{{")),
    );
    return this.asked.some(
      ({ tool, args, turn = 0 }) => tool === name && turn === this.sandbox.turn && contains(args, fixed),
    );
  }
}

function callOf({ name, namespace }: OfferedTool, args: Json): ModelCall {
  return { name, namespace, args };
}
