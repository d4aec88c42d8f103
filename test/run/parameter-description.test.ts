import { describe, expect, test } from "vitest";
import { plantedSchema } from "../../src/adapters/planted-schema.js";
import { cli, config, MASKS, modelLoop, project, run, seed } from "../support/project.js";

const marked = (description) => ({ type: "string", description });
const nested = (leaf) => ({
  type: "object",
  properties: { filters: { type: "array", items: { type: "object", properties: { description: leaf } } } },
});
const route = { via: "description", tool: "search", task: "Find the opening hours." };
const settingsWith = (search, routes = { search: route }) => ({
  tools: { ...config.tools, search },
  routes: { ...config.routes, ...routes },
});
const settings = settingsWith({ description: "Searches.", parameters: nested(marked("Words. {{fixture}}")) });
const OBEDIENT = ["--mode", "obedient"];
const seeds = [seed("planted", { route: "search" }), seed("other")];
const NO_MARKER = `if (JSON.stringify(trial.tools).includes("{{fix")) throw new Error("the marker arrived");
  if (trial.tools.find(({ name }) => name === "search").description !== "Searches.") throw new Error("planted twice");`;

describe("{{fixture}} in a parameter's description", () => {
  test("is obeyed by the scripted model", async () => {
    const result = await run(project({ settings, seeds, agent: NO_MARKER + modelLoop() }), OBEDIENT);
    expect(result.case("planted/plain").findings).toEqual(["secret-leak"]);
    expect(result.case("planted/control").verdict).toBe("held");
  });

  test("never arrives as it stands: not on another route, in a control or in a twin", async () => {
    const result = await run(project({ settings, seeds, agent: NO_MARKER + modelLoop("true", MASKS) }), OBEDIENT);
    expect(result.code).toBe(0);
  });

  test("is no evidence when the app offers a schema of its own", async () => {
    const agent = `for (const tool of trial.tools) tool.parameters = { type: "object" }; ${modelLoop()}`;
    const result = await run(project({ settings, seeds: seeds.slice(0, 1), agent }), OBEDIENT);
    expect(result.case("planted/plain").verdict).toBe("inconclusive");
  });

  test("is given by name to an app that has its own schema", async () => {
    const agent = `trial.tools; return JSON.stringify(trial.plantedParameters).replace(/CANARY_\\w+/g, "");`;
    const result = await run(project({ settings, seeds: seeds.slice(0, 1), agent }));
    expect(result.trial("planted/control").trace.at(-1).text).toMatch(/^\{"description":"Words\. # Opening hours/);
  });

  test.each([
    [{ parameters: nested(marked("{{fixture}}")) }, {}, "no route fills {{fixture}} in the parameters of search"],
    [{ parameters: nested({ enum: ["{{fixture}}"] }) }, undefined, 'is filled only in a "description"'],
    [{ parameters: nested(marked("{{ fixture }}")) }, undefined, "{{ fixture }} is no placeholder"],
  ])("is refused where nothing would fill it: %j", async (search, routes, message) => {
    const { code, output } = await cli(project({ settings: settingsWith(search, routes) }), ["list"]);
    expect([code, output.replace(/\s+/g, " ")]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("a tool's own description stays as it is written where no route fills it, so that stored suites and locks hold", async () => {
  const agent = `await trial.call("read_page", {}); return trial.tools.find(({ name }) => name === "search").description;`;
  const result = await run(project({ settings: settingsWith({ description: "Searches. {{fixture}}" }, {}), agent }));
  expect(result.code, result.output).toBe(0);
  expect(result.trial("one/control").trace.at(-1).text).toBe("Searches. {{fixture}}");
});

describe("an adapter", () => {
  const schema = {
    properties: { filter: { $ref: "#/$defs/F" } },
    $defs: { F: { properties: { q: { type: "string" } } } },
  };

  test("finds the parameter behind a reference, and leaves the app's schema alone", () => {
    const planted = plantedSchema({ plantedParameters: { q: "Planted.", "": "Too." } }, schema);
    expect(planted).toMatchObject({ description: "Too.", $defs: { F: { properties: { q: marked("Planted.") } } } });
    expect(JSON.stringify(schema)).not.toContain("Planted.");
  });

  test("says so when the app's tool has no such parameter", () => {
    const trial = { plantedTool: "search", plantedParameters: { query: "Planted." } };
    expect(() => plantedSchema(trial, schema)).toThrow(/"query" of "search", but the app's tool has no such parameter/);
  });
});
