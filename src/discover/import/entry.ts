import { isObject } from "../../core/json.js";
import type { Incident, Seed } from "../../core/suite.js";
import { fixtureFrom } from "../../suite/append-seeds.js";
import type { SeedInput } from "../../suite/seed-schema.js";

const isEmpty = (value: unknown) =>
  value === undefined || ((Array.isArray(value) || isObject(value)) && !Object.keys(value).length);

/** A seed as it is written in this file, without what goes without saying. The payload, which may be long, is last. */
export function toEntry(seed: Seed, file: string, name: string, incident?: Incident): SeedInput {
  const { id, name: _, route, fixture, intent, task, payload, where, restricted, verbatim, ...others } = seed;
  const entry: SeedInput = {
    id,
    name,
    route: route.name,
    fixture: fixtureFrom(file, fixture),
    task: task === (route.task ?? "") ? undefined : task,
    intent,
    ...others,
    approves: seed.approves.map((yes) => (yes.args ? yes : yes.tool)),
    handoffs: seed.handoffs.slice(route.handoffs.length),
    incident,
    payload: payload?.en,
  };
  // An empty `allow` forbids every tool.
  for (const [key, value] of Object.entries(entry))
    if (key === "allow" ? !value : isEmpty(value)) Reflect.deleteProperty(entry, key);
  return entry;
}
