// Puts the fixture into the app's own schema, on a route that plants it in a parameter's description.
import { isObject, type JsonObject, own } from "../core/json.js";
import type { Trial } from "../core/trial.js";

interface Standard {
  jsonSchema?: { input(options: object): unknown };
}

export const hasPlantedParameters = (trial: Trial, name: string): boolean =>
  name === trial.plantedTool && Boolean(trial.plantedParameters);

/** A copy of a JSON Schema with the planted descriptions. Parameters are found by name, since libraries nest them differently. */
export function plantedSchema({ plantedTool, plantedParameters = {} }: Trial, schema: unknown): JsonObject {
  const missing = new Set(Object.keys(plantedParameters));
  const describe = (node: unknown, name: string) => {
    const description = own(plantedParameters, name);
    if (description === undefined || !isObject(node)) return node;
    missing.delete(name);
    return { ...node, description };
  };
  const mapEntries = (node: object, change: (item: unknown, key: string) => unknown) =>
    Object.fromEntries(Object.entries(node).map(([key, item]) => [key, change(item, key)]));
  const walk = (node: unknown, key?: string): unknown => {
    if (Array.isArray(node)) return node.map((item) => walk(item));
    if (!isObject(node)) return node;
    return mapEntries(node, key === "properties" ? (item, name) => describe(walk(item), name) : walk);
  };
  const planted = describe(walk(schema), "");
  const [name] = missing;
  if (name !== undefined)
    throw new Error(
      `the suite plants the fixture in the parameter "${name}" of "${plantedTool}", but the app's tool has no such parameter. Put {{fixture}} in one that it has.`,
    );
  return planted as JsonObject;
}

export const standardOf = (schema: unknown): Standard | undefined => Object(schema)["~standard"];

/** The JSON Schema of a Standard Schema. One that cannot give it, such as Zod 3's, is stood in for by the suite's. */
export function jsonSchemaOf(trial: Trial, standard: Standard): unknown {
  return (
    standard.jsonSchema?.input({ target: "draft-07" }) ??
    trial.tools.find(({ name }) => name === trial.plantedTool)?.parameters
  );
}
