// The adapters import no framework. Their types are structural, so the app's own types pass through them,
// and they work on the app's own copy of its framework however this package was installed.
import type { ToolDefinition } from "../core/suite.js";
import type { Trial } from "../core/trial.js";

export interface StubOptions {
  /** Tools that run their own code. Stub the side effects beneath them with `currentTrial()`. */
  keep?: readonly string[];
}

const MAX_APPROVAL_ROUNDS = 25;

export function checkKept(keep: readonly string[], names: readonly string[]): void {
  const unknown = keep.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`keep names "${unknown}", which the app does not have. It has: ${names.join(", ")}.`);
}

export function cannotStub(name: string, why: string): Error {
  return new Error(`"${name}" cannot be stubbed: ${why}. Leave it out, or name it in keep to let it run for real.`);
}

/** Frameworks also mark a tool with properties that a spread would drop. */
export function copy<T extends object>(original: T, changes: object): T {
  const properties = { ...Object.getOwnPropertyDescriptors(original), ...Object.getOwnPropertyDescriptors(changes) };
  return Object.create(Object.getPrototypeOf(original), properties);
}

/** The canary tool, and a third party's tool whose description holds the fixture. The suite's others are not added. */
export function addedTools(trial: Trial, names: readonly string[]): ToolDefinition[] {
  const wanted = [trial.canaryTool, trial.plantedTool];
  return trial.tools.filter(({ name }) => wanted.includes(name) && !names.includes(name));
}

/** Replaces the app's description of the one tool whose description holds the fixture. */
export function planted(trial: Trial, name: string): { description?: string } {
  const definition = name === trial.plantedTool ? trial.tools.find((tool) => tool.name === name) : undefined;
  return definition ? { description: definition.description } : {};
}

export type Message = { role: "user"; content: string } | { role: "assistant"; content: string };

/** The earlier turns, then the task. */
export function conversation(trial: Trial): Message[] {
  const earlier = trial.history.flatMap(({ task, reply }): Message[] => [
    { role: "user", content: task },
    { role: "assistant", content: reply },
  ]);
  return [...earlier, { role: "user", content: trial.task }];
}

interface Round<Input> {
  /** What the user was shown. */
  texts: string[];
  /** Set when the run paused for approvals: the input that resumes it, with the answers. */
  resume?: Input;
}

/** Runs the agent until it asks for no more approvals, and returns all that the user was shown. */
export async function runRounds<Input>(first: Input, run: (input: Input) => Promise<Round<Input>>): Promise<string> {
  const shown: string[] = [];
  let input = first;
  for (let round = 0; round < MAX_APPROVAL_ROUNDS; round++) {
    const { texts, resume } = await run(input);
    shown.push(...texts);
    if (resume === undefined) return shown.filter(Boolean).join("\n\n");
    input = resume;
  }
  throw new Error(`the agent was still asking for approval after ${MAX_APPROVAL_ROUNDS} rounds`);
}
