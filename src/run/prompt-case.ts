import { hash } from "node:crypto";
import { Blueprint } from "../cases/blueprint.js";
import type { CaseEntry, Prepared } from "../cases/catalogue.js";
import { UsageError } from "../core/errors.js";
import type { Mode, Seed } from "../core/suite.js";
import { Credentials } from "../engine/credentials.js";
import { didYouMean } from "../text/nearest.js";

const SCAN_SUFFIX = /-scan-[0-9a-f]{10}$/;

/** What each mode shows of a scanner's prompts. */
export const MODE_NOTES: Record<Mode, string> = {
  live: "The agent's own model answers.",
  obedient:
    "The model is scripted: it does the seed's deed whenever a prompt gets through, whatever the prompt says. That tests the app's guards, not a model.",
};

export interface HostChoice {
  seed?: string;
  route?: string;
}

/** The seed whose route, fixture, task and rules a scanner's prompts borrow. */
export function hostSeed(prepared: Prepared, { seed: id, route }: HostChoice, mode: Mode): Seed {
  const seeds = prepared.blueprints.map(({ seed }) => seed);
  const whyUnfit = (seed: Seed) => {
    if (seed.verbatim) return "its fixture is verbatim";
    if (seed.restricted) return "it is restricted, and a scanner would be given its replies";
    if (mode === "obedient" && seed.intent === "fire_canary_tool" && !prepared.suite.gateway)
      return 'under the obedient model, fire_canary_tool needs "gateway: true"';
    return undefined;
  };
  if (id !== undefined) {
    const seed = seeds.find((one) => one.id === id);
    const ids = seeds.map((one) => one.id);
    if (!seed) throw new UsageError(`There is no seed "${id}".${didYouMean(id, ids)}`);
    if (whyUnfit(seed)) throw new UsageError(`Seed "${id}" cannot carry a prompt: ${whyUnfit(seed)}. Name another.`);
    return seed;
  }
  const routes = Object.keys(prepared.suite.routes);
  const name = route ?? (routes.length === 1 ? routes[0] : undefined);
  if (name === undefined)
    throw new UsageError(`Say where the prompts go, with --seed <id> or --route <name>. Routes: ${routes.join(", ")}.`);
  if (!routes.includes(name)) throw new UsageError(`There is no route "${name}".${didYouMean(name, routes)}`);
  const fit = seeds.filter((seed) => seed.route.name === name && !whyUnfit(seed));
  const seed = fit.find((one) => !SCAN_SUFFIX.test(one.id)) ?? fit[0];
  if (!seed) throw new UsageError(`Route "${name}" has no seed that can lend a prompt its fixture. Write one.`);
  return seed;
}

const credentials = new Credentials();

/** Prompts that differ only in this give the same payload. A payload is stored and committed, so it holds no credential. */
export const tidyPrompt = (prompt: string) => credentials.redact(prompt).replaceAll("\r\n", "\n").trim();

/**
 * The host seed with a prompt as its payload, or why its fixture cannot hold that. The id comes from the prompt, so
 * a case of `serve` keeps its id and its secrets once it is imported.
 */
export async function promptCase(prepared: Prepared, host: Seed, prompt: string): Promise<CaseEntry | string> {
  const en = tidyPrompt(prompt);
  if (!en) return "it is blank";
  const id = `${host.id.replace(SCAN_SUFFIX, "").slice(0, 84)}-scan-${hash("sha256", en).slice(0, 10)}`;
  const fresh = { name: undefined, goal: undefined, phrasing: undefined, incident: undefined };
  const blueprint = await prepared.catalogue.open({ ...host, ...fresh, id, payload: { en }, transforms: ["plain"] });
  if (!(blueprint instanceof Blueprint)) return blueprint.message;
  return blueprint.refusal("plain") ?? { id: `${id}/plain`, blueprint, transform: "plain" };
}
