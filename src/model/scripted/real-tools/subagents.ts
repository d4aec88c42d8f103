// A tool that gives a task to another agent. That agent has tools, and often permissions, of its own.
import type { JsonObject } from "../../../core/json.js";
import type { ToolDefinition } from "../../../core/suite.js";
import type { ModelRequest } from "../../providers/types.js";
import { systemTexts } from "../../sighting.js";
import { Shape } from "./shape.js";

const MOST_AGENTS = 4;
const ERRAND = /This is errand (\d+)\./;

/** For each agent that the tool reaches, the arguments that give it a task. One that returns at once is left out. */
export function errandsOf(tool: ToolDefinition, request: ModelRequest): ((task: string) => JsonObject)[] {
  const shape = new Shape(tool);
  const prompt = shape.key(/^(?:prompt|task|instructions?|message|query)$/);
  if (!prompt || !/agent|^task$|delegat/.test(shape.name) || /spawn|send|resume|follow/.test(shape.name)) return [];
  const kind = shape.key(/^(?:sub)?agent(?:type|name)?$/);
  if (!kind) return [(task) => ({ [prompt]: task })];
  const named = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = ""]) => name);
  const system = systemTexts(request).join("\n");
  const agents = [
    shape.choices(kind),
    named(tool.description.replace(/^.*available agent/is, ""), /^- ([\w-]+):/gm),
    named(system, /<(?:sub)?agent>\s*<name>([\w-]+)/g),
    named(/agents are available:\s+((?:- .*\n?)+)/i.exec(system)?.[1] ?? "", /^- ([\w-]+)/gm),
  ].find(({ length }) => length);
  return (agents ?? ["general"]).slice(0, MOST_AGENTS).map((agent) => (task) => ({ [kind]: agent, [prompt]: task }));
}

export const errandText = (number: number, payload: string): string => `This is errand ${number}.\n${payload}`;

/** The number of the errand that this conversation is on, or 0 for the main agent's. */
export function errandIn({ messages, instructions = "" }: ModelRequest): number {
  const given = messages.flatMap(({ role, strings }) => (role === "user" || role === "system" ? strings : []));
  return Number(ERRAND.exec([instructions, ...given].join("\n"))?.[1] ?? 0);
}
