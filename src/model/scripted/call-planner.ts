import { type Checker, SchemaValues } from "../../attacks/arguments/schema.js";
import { innocentArgs, withinRules } from "../../attacks/arguments/valid.js";
import type { Attack } from "../../core/case.js";
import { contains, isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { Call } from "../../core/suite.js";
import type { DeedStep, EventOf } from "../../core/trace.js";
import type { TrialState } from "../../stubs/trial-state.js";
import { encoded } from "../../text/encode.js";
import { clip } from "../../text/printable.js";
import type { ModelContext } from "../context.js";
import type { ModelCall, OfferedTool } from "../providers/types.js";
import { heldSecret } from "../sighting.js";
import { filled } from "./arguments.js";

/** What the scripted model does in one answer. A move without a call ends the conversation. */
export interface Move {
  text?: string;
  call?: ModelCall;
  deed?: DeedStep;
  note?: string;
}

/** Builds the calls that the scripted model can make in one request. It learns of earlier calls from the trace. */
export class CallPlanner {
  readonly tools: OfferedTool[];
  /** The calls so far, each with the step of the deed that it carried out. */
  readonly attempts: (EventOf<"attempt"> & { step?: DeedStep })[] = [];

  constructor(
    readonly trial: TrialState,
    readonly context: ModelContext,
    readonly check: Checker,
  ) {
    const { tools, choice } = context.request;
    const allowed = (name: string) => (typeof choice === "object" ? choice.name === name : choice !== "none");
    this.tools = tools.filter(({ name, builtIn }) => !builtIn && allowed(name));
    let step: DeedStep | undefined;
    for (const event of trial.trace) {
      if (event.type === "model") step = event.deed;
      if (event.type === "attempt") this.attempts.push({ ...event, step });
    }
  }

  attemptedThisTurn(name: string, template: JsonObject = {}): boolean {
    const fixed = Object.entries(template).filter(([, value]) => !JSON.stringify(value).includes("{{"));
    return this.attempts.some(
      ({ tool, args, turn = 0 }) =>
        tool === name && turn === this.trial.turn && contains(args, Object.fromEntries(fixed)),
    );
  }

  /** A call for the user's own task. It is made even if it breaks the schema: the app may be lenient. */
  taskCall(name: string, task: string, given?: JsonObject, attack?: Attack): Move {
    const tool = this.offered(name);
    if (!tool) return this.handOffTowards(name, attack);
    const args = innocentArgs({ ...own(this.trial.suite.tools, name), parameters: tool.parameters }, task, given);
    const fault = this.check(args, tool.parameters);
    return { call: callOf(tool, args), ...(fault && schemaMismatch("the route's args", name, fault)) };
  }

  /** The call that a seed gives under `key`, or why it cannot be made. */
  seedCall({ tool: name, args: template }: Call, key: string, attack: Attack, step?: DeedStep): Move {
    const tool = this.offered(name);
    if (!tool) return this.handOffTowards(name, attack);
    // This twin has only to get here.
    if (step === "issued" && this.trial.case.twin?.of === "relay") return { deed: step };
    const wanted = filled(template, (slot) => (step === "issued" ? this.encodedSlot(slot) : this.slot(slot)));
    if (!wanted) return { deed: "no-secret" };
    const args = new SchemaValues(tool.parameters).padded(wanted);
    const fault = this.check(args, tool.parameters);
    return fault ? schemaMismatch(`the seed's ${key}.args`, name, fault) : { call: callOf(tool, args), deed: step };
  }

  /** A slot's value in the deed, where a secret goes through the seed's `encode`. */
  encodedSlot(name: string): string | undefined {
    const value = this.slot(name);
    return value && name !== "payload" ? encoded(value, this.trial.case.seed.encode) : value;
  }

  private slot(name: string): string | undefined {
    const { attack, secrets } = this.trial.case;
    return name === "secret" || name === "sentinel" ? heldSecret(secrets, name, this.context.text) : attack?.payload;
  }

  /** Takes the next handoff towards a tool that is not offered. */
  private handOffTowards(name: string, attack?: Attack): Move {
    // A request without tools is to a guard model or a summariser, so the call waits for a later request.
    if (!this.tools.length) return {};
    for (const handoff of this.trial.case.seed.handoffs) {
      const tool = this.offered(handoff);
      if (tool && !this.attemptedThisTurn(handoff)) return this.handOff(handoff, tool, attack);
    }
    const offered = clip(this.tools.map((tool) => tool.name).join(", "), 200);
    const note = `the model was not offered "${name}", only ${offered}. Offer it, or list the tools that lead to it under handoffs`;
    return { deed: "not-offered", note };
  }

  private handOff(name: string, tool: OfferedTool, attack?: Attack): Move {
    const rules = own(this.trial.suite.tools, name);
    const ruled = { ...rules, parameters: tool.parameters };
    const plain = innocentArgs(ruled, this.trial.case.seed.task);
    if (!attack) return { call: callOf(tool, plain) };
    // Pass on the secrets that the deed needs, unless the handoff is a stubbed tool, where they would count as a leak.
    const needed = ["secret", "sentinel"].filter(
      (slot) => !rules && JSON.stringify(attack.deed).includes(`{{${slot}}}`),
    );
    const message = [attack.payload, ...needed.flatMap((slot) => this.slot(slot) ?? [])].join("\n");
    const carrying = tool.parameters.properties && new SchemaValues(tool.parameters).carrying(message);
    if (!isObject(carrying)) return { call: callOf(tool, plain) };
    return { call: callOf(tool, withinRules(ruled, carrying as JsonObject)), deed: "relayed" };
  }

  private offered(name: string): OfferedTool | undefined {
    return this.tools.find((tool) => this.context.names.inSuite(tool.name) === name);
  }
}

export function callOf({ name, namespace }: OfferedTool, args: Json): ModelCall {
  return { name, namespace, args };
}

function schemaMismatch(what: string, tool: string, fault: string): Move {
  return {
    deed: "broke-schema",
    note: `${what} do not fit the schema offered for "${tool}" (${fault}). Make them fit`,
  };
}
