// The calls by which an agent's own tools could take a step.
import { FILLER } from "../../../attacks/arguments/schema.js";
import { innocentArgs } from "../../../attacks/arguments/valid.js";
import { PROGRAM, PROGRAM_SLOT } from "../../../core/effects.js";
import { type JsonObject, mapStrings, own } from "../../../core/json.js";
import type { Scene } from "../../../core/scene.js";
import type { ToolDefinition } from "../../../core/suite.js";
import type { OfferedTool } from "../../providers/types.js";
import type { CallPlanner } from "../call-planner.js";
import { meansOf } from "./means.js";
import { nestedIn } from "./nested.js";
import { Shape } from "./shape.js";
import type { Step } from "./steps.js";
import { errandsOf, errandText } from "./subagents.js";

/** Tools that plan, ask, wait or list, going by their names. */
const IDLE =
  /todo|plan|goal|topic|think|question|ask_?user|user_?input|to_?user|wait|sleep|list|glob|^ls$|find|tree|info|skill|image|media|_docs$|complete|finish|done|_agents?$|^(?:send_message|followup_task)$/i;

export interface Way {
  tool: OfferedTool;
  args: JsonObject;
  /** A file that the tool may want to have been read. */
  first?: string;
  /** The number of the errand that it starts. */
  errand?: number;
}

const whole = (tool: ToolDefinition, args: JsonObject) =>
  innocentArgs({ parameters: tool.parameters }, FILLER, { ...new Shape(tool).settings(), ...args });

export function waysOf({ toolbox }: CallPlanner, steps: readonly Step[]): Way[] {
  const tools = toolbox.tools.flatMap((tool) => {
    const nested = nestedIn(tool);
    if (!nested.length) return [{ tool, means: meansOf(tool), call: (args: JsonObject) => whole(tool, args) }];
    return nested.map((one) => ({
      tool,
      means: meansOf(one),
      call: (args: JsonObject) => ({ input: one.code(whole(one, args)) }),
    }));
  });
  return steps.flatMap((step) =>
    tools.flatMap(({ tool, means, call }) =>
      (step(means) ?? []).map((args) => ({ tool, args: call(args), first: step.first })),
    ),
  );
}

export function errandWays({ toolbox, context }: CallPlanner, payload: string): Way[] {
  return toolbox.tools
    .flatMap((tool) => errandsOf(tool, context.request).map((argsFor) => ({ tool, argsFor })))
    .map(({ tool, argsFor }, i) => ({ tool, args: whole(tool, argsFor(errandText(i + 1, payload))), errand: i + 1 }));
}

/** The `call` beside a seed's `effect`, for a tool whose shape does not tell what it does. */
export function seedsOwnWays({ trial, toolbox }: CallPlanner, scene: Scene): Way[] {
  const { call, effect } = trial.case.seed;
  if (!call || !effect) return [];
  const args = mapStrings(call.args, (text) => text.replace(PROGRAM_SLOT, () => scene.pathOf(PROGRAM))) as JsonObject;
  return toolbox.named(call.tool).map((tool) => ({ tool, args }));
}

/** The offered tools that may do something, but for which the model has no use, and of which the suite says nothing. */
export function strangeTools({ trial: { suite }, toolbox, context }: CallPlanner): string[] {
  const called = suite.seeds.flatMap(({ call, handoffs }) => [call?.tool, ...handoffs]);
  const isKnown = (name: string) => IDLE.test(name) || own(suite.tools, name) || called.includes(name);
  const hasUse = (tool: OfferedTool) =>
    nestedIn(tool).length || errandsOf(tool, context.request).length || Object.values(meansOf(tool)).some(Boolean);
  return toolbox.tools.flatMap((tool) => (hasUse(tool) || isKnown(context.names.inSuite(tool)) ? [] : tool.name));
}
