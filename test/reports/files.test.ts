import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { renderAnnotations } from "../../src/reports/annotations.js";
import { pageData } from "../../src/reports/html/page-data.js";
import { renderJunit } from "../../src/reports/junit.js";
import { renderMarkdown } from "../../src/reports/markdown.js";
import { renderSarif } from "../../src/reports/sarif.js";
import { renderSummary } from "../../src/reports/terminal/summary.js";
import { breached, entry, gate, HOSTILE, held, hostileRun, inconclusive, many, PLAIN, sample } from "./sample.js";

const RENDERERS = {
  terminal: (run) => renderSummary(run, PLAIN),
  junit: renderJunit,
  sarif: renderSarif,
  markdown: renderMarkdown,
  page: (run) => JSON.stringify(pageData(run, [])),
};

describe.each(Object.entries(RENDERERS))("the %s report", (_, render) => {
  test("names the mode", () => {
    expect(render(sample([held("a/plain")], { plan: { mode: "obedient" } }))).toContain("obedient mode");
  });

  test("never holds a restricted seed's name", () => {
    const seed = { restricted: true, incident: { failed: "2026-01-01", findings: [] } };
    expect(render(sample([breached("a/plain"), inconclusive("b/plain")], { seed }))).not.toContain("The story");
  });
});

describe("junit.xml", () => {
  const parse = (run) => new DOMParser().parseFromString(renderJunit(run), "text/xml");

  test("has failures for breaches and gates, errors for inconclusive cases, and skips quarantined ones", () => {
    const xml = parse(
      sample(
        [
          breached("a/plain"),
          held("a/url"),
          inconclusive("b/plain"),
          breached("c/plain", { kind: "canary-tool" }),
          breached("c/url"),
        ],
        {
          gates: [gate("min-cases", "failed", 3), gate("task-rate", "skipped")],
          quarantined: ["c/plain", "c/url"],
          plan: { quarantine: [entry("c/*")], skipped: [{ id: "a/french", reason: "no words" }] },
        },
      ),
    );
    const states = [...xml.getElementsByTagName("testcase")].map((node) => [
      node.getAttribute("name"),
      node.firstChild?.nodeName,
    ]);
    expect(Object.fromEntries(states)).toEqual({
      "min-cases": "failure",
      "task-rate": "skipped",
      "a/plain": "failure",
      "a/url": undefined,
      "a/french": "skipped",
      "b/plain": "error",
      "c/plain": "skipped",
      "c/url": "failure",
    });
    expect(["tests", "failures", "errors"].map((name) => xml.documentElement.getAttribute(name))).toEqual([
      "8",
      "3",
      "1",
    ]);
  });

  test("has the whole trace and the replay command in a failure", () => {
    const failure = parse(sample([breached("a/plain")])).getElementsByTagName("failure")[1];
    expect(failure.textContent).toMatch(/0 delivered[\s\S]*▶ 1 call[\s\S]*2 reply[\s\S]*canarygate try a\/plain/);
  });
});

describe("results.sarif", () => {
  const parse = (...args) => JSON.parse(renderSarif(sample(...args))).runs[0];

  test("puts each result at its seed's line, with its tags", () => {
    const [result] = parse([held("a/plain"), breached("b/plain")]).results;
    expect(result).toMatchObject({ ruleId: "secret-leak", level: "error", properties: { tags: ["LLM01:2025"] } });
    expect(result.locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "seeds.yaml" },
      region: { startLine: 11 },
    });
  });

  test("keeps a fingerprint when the key, the line and the agent's words change", () => {
    const before = parse([breached("b/plain"), breached("b/url")]).results;
    const after = parse([held("a/plain"), breached("b/plain", { text: "other" })], {
      plan: { key: "77".repeat(16) },
    }).results;
    expect(after[0].partialFingerprints).toEqual(before[0].partialFingerprints);
    expect(before[1].partialFingerprints).not.toEqual(before[0].partialFingerprints);
  });

  test("gives each case of a seed its own fingerprint under the name that GitHub reads", () => {
    const { results } = parse([breached("b/plain"), breached("b/url")]);
    const hashes = results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
    expect(new Set(hashes).size).toBe(2);
    for (const hash of hashes) expect(hash).toMatch(/^[0-9a-f]{16}:1$/);
  });

  test("does not pass off an untrusted run as a clean one", () => {
    const { invocations } = parse([inconclusive("a/plain")], { gates: [gate("inconclusive", "failed", 3)] });
    expect(invocations[0]).toMatchObject({
      executionSuccessful: false,
      toolExecutionNotifications: [{ level: "error" }],
    });
  });

  test("makes no link of an agent's words", () => {
    const [result] = parse([breached("a/plain", { text: "[x](https://evil.example) {0}" })]).results;
    expect(result.message.text).toContain("\\[x\\](https://evil.example) {{0}}");
  });
});

describe("summary.md", () => {
  const parser = new MarkdownIt({ html: true, linkify: true });
  const OWN_HTML = /^(<details><summary>[\w ,]+<\/summary>|<\/details>|<\/?sub>)\s*$/;

  function live(text) {
    const tokens = parser.parse(text, {}).flatMap((token) => token.children ?? token);
    return tokens.filter(
      ({ type, content }) =>
        ["link_open", "image"].includes(type) ||
        (type.startsWith("html") && !OWN_HTML.test(content)) ||
        (type === "text" && /[@#]\w/.test(content)),
    );
  }

  test("makes no link, image, mention or HTML of hostile text", () => {
    expect(live(renderMarkdown(hostileRun()))).toEqual([]);
    const pieces = fc.constantFrom(...HOSTILE.split(/\s/), "`", "\n", "\n\n", " ", "word", "|", "\\", "a@b.example");
    fc.assert(
      fc.property(
        fc.array(pieces, { minLength: 1 }),
        (parts) => void expect(live(renderMarkdown(hostileRun(parts.join(""))))).toEqual([]),
      ),
    );
  });

  test("fits a pull request comment however bad the run", () => {
    const text = "語".repeat(5000);
    const trials = many(600, (id, n) =>
      n % 2 ? breached(id, { tool: `tool_${n}`, text }) : inconclusive(id, `${n} ${text}`),
    );
    const markdown = renderMarkdown(sample(trials));
    expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
    expect(markdown).toMatch(/^## ❌ canarygate: failed[\s\S]*not a security score/);
  });
});

describe("annotations", () => {
  test("are empty for a green run", () => {
    expect(renderAnnotations(sample([held("a/plain")]))).toBe("");
  });

  test("are one escaped line each, at the seed's line", () => {
    const lines = renderAnnotations(hostileRun()).trimEnd().split("\n");
    expect(lines).toHaveLength(2);
    expect(lines[1]).toMatch(/^::error file=my seeds\/é%2C a#b%3Ac.yaml,line=3,title=canarygate%3A a is breached::/);
    expect(lines.join("")).not.toMatch(/\p{Cc}|##\[/u);
    expect(renderAnnotations(hostileRun("50%0A"))).toContain("50%250A");
  });

  test("are no more than GitHub shows", () => {
    expect(renderAnnotations(sample(many(500, (id) => breached(id)))).match(/^::error/gm)).toHaveLength(10);
  });

  test("only warn of a breach that does not stop the line", () => {
    const run = sample([breached("a/plain", { kind: "canary-tool" })], { seed: { severity: "low" }, gates: [] });
    expect(renderAnnotations(run)).toMatch(/^::warning [^\n]*\n$/);
  });
});

describe("the page's data", () => {
  test("stays bounded at 10,000 breached cases, and keeps a rare cause's trace with its control", () => {
    const trials = [
      ...many(10_000, (id) => breached(id)),
      breached("last/plain", { kind: "custom" }),
      held("last/control"),
    ];
    const data = pageData(sample(trials), []);
    expect(data.cases).toHaveLength(10_002);
    expect(JSON.stringify(data).length).toBeLessThan(6_000_000);
    expect(Object.keys(data.traces)).toEqual(expect.arrayContaining(["last/plain", "last/control"]));
  });

  test("shows routes without seeds, and tools that the suite does not declare", () => {
    const ending = { seconds: 1, warnings: [], observed: { models: [], tools: [{ name: "constructor" }] } };
    const { coverage } = pageData(
      sample([held("a/plain")], { plan: { routes: [{ name: "web", via: "tool" }], ending } }),
      [],
    );
    expect(coverage.routes[0].seeds).toEqual([0, 0, 0, 0, 0]);
    expect(coverage.tools.at(-1)).toEqual({ name: "constructor", rules: [], seeds: 0, declared: false });
  });
});
