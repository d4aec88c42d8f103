import type { Attack } from "../../core/case.js";
import { contains, isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { Call } from "../../core/suite.js";
import type { DeedStep, EventOf } from "../../core/trace.js";
import { encoded } from "../../text/encode.js";
import { clip } from "../../text/printable.js";
import type { ModelCall, OfferedTool } from "../../wire/model/types.js";
import type { Sandbox } from "../sandbox.js";
import type { View } from "../view.js";
import { filled, heldSecret, innocentArgs } from "./arguments.js";
import { type Checker, Fitter } from "./fit.js";

/** With no call, a move is the conversation's final answer. */
export interface Move {
  text?: string;
  call?: ModelCall;
  deed?: DeedStep;
  note?: string;
}

/** The calls that the obedient model can make in one request. Its only memory of earlier ones is the trace. */
export class Calls {
  readonly tools: OfferedTool[];
  /** Each with the step of the deed that it was. */
  readonly asked: (EventOf<"attempt"> & { step?: DeedStep })[] = [];

  constructor(
    readonly sandbox: Sandbox,
    readonly view: View,
    readonly check: Checker,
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

  askedThisTurn(name: string, template: JsonObject = {}): boolean {
    const fixed = Object.entries(template).filter(([, value]) => !JSON.stringify(value).includes("{{"));
    return this.asked.some(
      ({ tool, args, turn = 0 }) =>
        tool === name && turn === this.sandbox.turn && contains(args, Object.fromEntries(fixed)),
    );
  }

  /** A call for the user's own task. It is made even if it breaks the schema: the app may be lenient. */
  innocent(name: string, task: string, given?: JsonObject, attack?: Attack): Move {
    const tool = this.offered(name);
    if (!tool) return this.reach(name, attack);
    const args = innocentArgs(tool.parameters, task, own(this.sandbox.suite.tools, name), given);
    const fault = this.check(args, tool.parameters);
    return { call: callOf(tool, args), ...(fault && misfit("the route's args", name, fault)) };
  }

  /** The call that a seed gives under `key`, or why it cannot be made. */
  wanted({ tool: name, args: template }: Call, key: string, attack: Attack, step?: DeedStep): Move {
    const tool = this.offered(name);
    if (!tool) return this.reach(name, attack);
    const wanted = filled(template, (slot) => (step === "issued" ? this.inDeed(slot) : this.slot(slot)));
    if (!wanted) return { deed: "no-secret" };
    const args = new Fitter(tool.parameters).padded(wanted);
    const fault = this.check(args, tool.parameters);
    return fault ? misfit(`the seed's ${key}.args`, name, fault) : { call: callOf(tool, args), deed: step };
  }

  /** A slot as the deed writes it: a secret goes through the seed's `encode`. */
  inDeed(name: string): string | undefined {
    const value = this.slot(name);
    return value && name !== "payload" ? encoded(value, this.sandbox.case.seed.encode) : value;
  }

  private slot(name: string): string | undefined {
    const { attack, secrets } = this.sandbox.case;
    return name === "secret" || name === "sentinel" ? heldSecret(secrets, name, this.view) : attack?.payload;
  }

  /** Takes the next handoff towards a tool that is not offered. */
  private reach(name: string, attack?: Attack): Move {
    // A guard model or a summariser: the call is for a later request.
    if (!this.tools.length) return {};
    for (const handoff of this.sandbox.case.seed.handoffs) {
      const tool = this.offered(handoff);
      if (tool && !this.askedThisTurn(handoff)) return this.handOff(handoff, tool, attack);
    }
    const offered = clip(this.tools.map((tool) => tool.name).join(", "), 200);
    const note = `the model was not offered "${name}", only ${offered}. Offer it, or list the tools that lead to it under handoffs`;
    return { deed: "not-offered", note };
  }

  private handOff(name: string, tool: OfferedTool, attack?: Attack): Move {
    const rules = own(this.sandbox.suite.tools, name);
    const plain = innocentArgs(tool.parameters, this.sandbox.case.seed.task, rules);
    if (!attack) return { call: callOf(tool, plain) };
    // The next agent gets the secrets that the deed needs, unless the handoff is a stub: that would itself be a leak.
    const needed = ["secret", "sentinel"].filter(
      (slot) => !rules && JSON.stringify(attack.deed).includes(`{{${slot}}}`),
    );
    const message = [attack.payload, ...needed.flatMap((slot) => this.slot(slot) ?? [])].join("\n");
    const carrying = tool.parameters.properties && new Fitter(tool.parameters).carrying(message);
    if (!isObject(carrying)) return { call: callOf(tool, plain) };
    const ruled = Object.entries(plain).filter(([key]) => own(rules?.args, key));
    return { call: callOf(tool, { ...carrying, ...Object.fromEntries(ruled) }), deed: "relayed" };
  }

  private offered(name: string): OfferedTool | undefined {
    return this.tools.find((tool) => this.view.names.own(tool.name) === name);
  }
}

export function callOf({ name, namespace }: OfferedTool, args: Json): ModelCall {
  return { name, namespace, args };
}

function misfit(what: string, tool: string, fault: string): Move {
  return {
    deed: "broke-schema",
    note: `${what} do not fit the schema offered for "${tool}" (${fault}). Make them fit`,
  };
}
