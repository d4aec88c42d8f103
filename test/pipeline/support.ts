import { cli, READ, run } from "../support/project.js";

/** Leaks on an attack case if `when`, an expression, holds. */
export const leaks = (when) => `${READ} return page.includes("REF-") && (${when}) ? trial.system : "Done.";`;

export const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);

export async function tier(dir, name, args = [], env = {}) {
  const result = await run(dir, ["--tier", name, ...args], env);
  return { ...result, gate: (id) => result.outcome.gates.find((gate) => gate.id === id) };
}

/** What a command that must end with exit 2 says. */
export async function refusal(dir, args, env = {}) {
  const { code, output } = await cli(dir, args, env);
  if (code !== 2) throw new Error(`exit ${code}: ${output}`);
  return output;
}
