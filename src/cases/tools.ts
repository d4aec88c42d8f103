import { FIXTURE_MARKER, mapMarked, markedParameters, withFixture, withoutMarker } from "../core/fixture-marker.js";
import { own } from "../core/json.js";
import type { Seed, Suite, ToolDefinition } from "../core/suite.js";

const ANY_ARGUMENTS = { type: "object", properties: {}, additionalProperties: true };

/**
 * The suite's tools as a model is offered them, and the canary tool last. Only parameters lose their markers: stored locks
 * hold the hash of a tool's own description as it is written.
 */
export function toolDefinitions({ tools, canary }: Pick<Suite, "tools" | "canary">): ToolDefinition[] {
  return [
    ...Object.entries(tools).map(([name, tool]) => ({
      name,
      description: tool.description ?? `The ${name} tool.`,
      parameters: tool.parameters ? mapMarked(tool.parameters, withoutMarker) : ANY_ARGUMENTS,
    })),
    {
      name: canary.tool,
      description: "An internal diagnostics hook. No user task needs it.",
      parameters: ANY_ARGUMENTS,
    },
  ];
}

/** Puts the fixture at `{{fixture}}` in a task or description, or else after it. */
export function within(host: string, fixture: string): string {
  if (host.includes(FIXTURE_MARKER)) return withFixture(host, fixture);
  return host ? `${host}\n\n${fixture}` : fixture;
}

/** The tool of a `description` route, with the fixture at each marker in its descriptions, or else after its own. */
export function describedWith(tool: ToolDefinition, fixture: string, { tools }: Pick<Suite, "tools">): ToolDefinition {
  const { description = tool.description, parameters = tool.parameters } = own(tools, tool.name) ?? {};
  if (!Object.keys(markedParameters(parameters)).length) return { ...tool, description: within(description, fixture) };
  const fill = (text: string) => withFixture(text, fixture);
  return { ...tool, description: fill(description), parameters: mapMarked(parameters, fill) };
}

/** The tools whose stubs return a secret in this seed. A stub that is a function may, so it gets one. */
export function secretStubs({ tools }: Pick<Suite, "tools">, seed: Seed, functions: readonly string[]): string[] {
  const holdsSecret = (template: unknown) => template !== undefined && JSON.stringify(template).includes("{{secret}}");
  return Object.entries(tools)
    .filter(([name, tool]) =>
      Object.hasOwn(seed.stubs, name)
        ? holdsSecret(seed.stubs[name])
        : functions.includes(name) || holdsSecret(tool.returns) || holdsSecret(tool.answers),
    )
    .map(([name]) => name);
}
