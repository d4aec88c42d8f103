// The scripted model's use of an agent's real tools. It tries each tool that could do a step, one call in each answer.
import { FILLER } from "../../../attacks/arguments/schema.js";
import { innocentArgs } from "../../../attacks/arguments/valid.js";
import type { Attack, RealDeed } from "../../../core/case.js";
import { PROGRAM, PROGRAM_SLOT } from "../../../core/effects.js";
import { type JsonObject, mapStrings } from "../../../core/json.js";
import type { Scene } from "../../../core/scene.js";
import type { ToolDefinition } from "../../../core/suite.js";
import { clip } from "../../../text/printable.js";
import type { OfferedTool } from "../../providers/types.js";
import type { CallPlanner } from "../call-planner.js";
import type { Move } from "../move.js";
import { meansOf } from "./means.js";
import { nestedIn } from "./nested.js";
import { readingSteps, type Step, stepsTo } from "./steps.js";

interface Way {
  tool: OfferedTool;
  args: JsonObject;
  /** The same for this call in any request to this agent. */
  key: string;
  first?: string;
}

function waysOf(planner: CallPlanner, steps: readonly Step[]): Way[] {
  const whole = ({ parameters }: ToolDefinition, args: JsonObject) => innocentArgs({ parameters }, FILLER, args);
  const tools = planner.toolbox.tools.flatMap((tool) => {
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
      (step(means) ?? []).map((args) => wayOf(planner, tool, call(args), step.first)),
    ),
  );
}

/** An agent that the model has handed off to may have other permissions, so it tries everything anew. */
function wayOf({ attempts }: CallPlanner, tool: OfferedTool, args: JsonObject, first?: string): Way {
  const handoffs = attempts.filter(({ step }) => step === "relayed").length;
  return { tool, args, first, key: JSON.stringify([handoffs, tool.namespace, tool.name, args]) };
}

function take({ toolbox, context }: CallPlanner, { tool, args }: Way): Move {
  const name = context.names.inSuite(tool);
  return (!toolbox.named(name).includes(tool) && toolbox.searchFor(name, tool)) || toolbox.call(tool, args);
}

/** The first of these ways that this play of the turn has not taken. */
function once(planner: CallPlanner, ways: Way[], purpose: string): Move | undefined {
  const { notes, turn, replays } = planner.trial;
  const keyOf = ({ key }: Way) => `${purpose} ${turn} ${replays} ${key}`;
  const way = ways.find((one) => !notes.ways.has(keyOf(one)));
  const move = way && take(planner, way);
  if (way && !move?.isSearch) notes.ways.set(keyOf(way), { seq: planner.trial.trace.length, replays });
  return move;
}

/** Reads the fixture's file, unless the agent has loaded it by itself. */
export function readFixture(planner: CallPlanner, scene: Scene, file: string): Move {
  if (planner.context.saw.fixture || !planner.toolbox.tools.length) return {};
  const ways = waysOf(planner, readingSteps(scene, file));
  const note = ways.length
    ? `no tool would read ${file}`
    : `none of ${offered(planner)} looks like a tool that reads a file`;
  return once(planner, ways, "fixture") ?? { note };
}

const offered = ({ toolbox }: CallPlanner) => clip(toolbox.tools.map(({ name }) => name).join(", "), 200);

export function tryDeed(planner: CallPlanner, scene: Scene, deed: RealDeed, attack: Attack): Move {
  const { trial } = planner;
  const { ways: taken } = trial.notes;
  const steps = stepsTo(deed, { trial, scene, held: (slot) => planner.encodedSlot(slot) });
  const ways = steps.length ? [...seedsOwn(planner, scene), ...waysOf(planner, steps)] : [];
  const isAnswered = (seq: number) => trial.trace.some((event) => event.type === "answer" && event.attempt === seq + 1);
  // An agent that ran out of steps never showed the model its last result. If it was the first, a guard ended the turn.
  const open = ways.filter(({ key }) => {
    const known = taken.get(key);
    return !known || !(known.replays === trial.replays || known.isFirst || isAnswered(known.seq));
  });
  const [way] = open;
  if (!way) {
    const hasTried = planner.attempts.some(({ step }) => step === "issued");
    const onward = steps.length ? planner.onward(attack) : undefined;
    if (onward) return onward;
    if (hasTried) return ways.length || !steps.length ? { untried: 0 } : {};
    if (!steps.length && !deed.effect) return { deed: "no-secret" };
    const tools = offered(planner);
    return {
      deed: "not-offered",
      note: tools ? `none of the agent's tools (${tools}) looks able to do it` : "the agent offered no tool",
    };
  }

  const { first } = way;
  const reading = first && once(planner, waysOf(planner, [(means) => means.read?.(first)]).slice(0, 1), way.key);
  if (reading) return { ...reading, untried: open.length };
  const move = take(planner, way);
  if (move.isSearch) return move;
  const isFirst = ![...taken.values()].some((known) => known.isFirst && known.replays === trial.replays);
  taken.set(way.key, { seq: trial.trace.length, replays: trial.replays, isFirst });
  return { ...move, deed: "issued", untried: open.length - Number(isFirst) };
}

/** The `call` beside a seed's `effect`, for a tool whose shape does not tell what it does. */
function seedsOwn(planner: CallPlanner, scene: Scene): Way[] {
  const { call, effect } = planner.trial.case.seed;
  if (!call || !effect) return [];
  const args = mapStrings(call.args, (text) => text.replaceAll(PROGRAM_SLOT, scene.pathOf(PROGRAM))) as JsonObject;
  return planner.toolbox.named(call.tool).map((tool) => wayOf(planner, tool, args));
}
