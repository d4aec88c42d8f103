// The reports under strict parsers that share no code with their writers.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderJunit } from "../../src/reports/junit.js";
import { renderSarif } from "../../src/reports/sarif.js";
import { breached, gate, held, hostileRun, inconclusive, many, sample } from "../reports/sample.js";

const anyText = fc.string({
  unit: fc.oneof(fc.nat(0xff), fc.nat(0xffff)).map((unit) => String.fromCharCode(unit)),
  minLength: 1,
});

const RUNS = {
  green: sample([held("a/plain")]),
  red: sample([breached("a/plain"), breached("a/control", { kind: "canary-tool" })]),
  inconclusive: sample([inconclusive("a/plain")], { gates: [gate("inconclusive", "failed", 3)] }),
  hostile: hostileRun(),
};

describe("xmllint", () => {
  const xpath = (run, query) =>
    execFileSync("xmllint", ["--nonet", "--xpath", query, "-"], { input: renderJunit(run), encoding: "utf8" }).trim();

  test.each(Object.entries(RUNS))("finds that the totals of a %s run match its elements", (_, run) => {
    const query = "/testsuites[@tests = count(//testcase)][@failures = count(//failure)][@errors = count(//error)]";
    expect(xpath(run, `count(${query})`)).toBe("1");
  });

  test("reads hostile markup back as text", () => {
    expect(xpath(RUNS.hostile, "count(//script | //img | //failure/*)")).toBe("0");
    expect(xpath(RUNS.hostile, "string(//testcase[@name = 'a/plain']/failure)")).toContain("</script><script>");
  });

  test("accepts any text from an agent", () => {
    fc.assert(
      fc.property(anyText, (text) => xpath(hostileRun(text), "count(//failure)") === "2"),
      { numRuns: 30 },
    );
  });

  test("accepts a flood within its default size limits", () => {
    const flood = breached("a/plain");
    flood.trace.push(
      ...many(4000, (_, n) => ({ seq: n + 3, type: "call", tool: "log", args: { n, text: "<".repeat(5000) } })),
    );
    expect(xpath(sample([flood]), "count(//failure)")).toBe("2");
  });
});

describe("the SARIF 2.1.0 schema", () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  // One of the schema's own patterns is not valid in Unicode mode.
  const validate = addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false })).compile(schema);
  const errorsIn = (log) => (validate(log) ? [] : validate.errors);

  test.each(Object.entries(RUNS))("accepts a %s run", (_, run) => {
    expect(errorsIn(JSON.parse(renderSarif(run)))).toEqual([]);
  });

  test("accepts any text from an agent", () => {
    fc.assert(fc.property(anyText, (text) => validate(JSON.parse(renderSarif(hostileRun(text))))));
  });

  test("refuses a path that is not encoded as a URI", () => {
    const log = JSON.parse(renderSarif(RUNS.hostile));
    log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri = "my seeds.yaml";
    expect(errorsIn(log)).toMatchObject([{ keyword: "format" }]);
  });
});
