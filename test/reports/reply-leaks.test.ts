import { expect, test } from "vitest";
import { renderAnnotations } from "../../src/reports/annotations.js";
import { pageData } from "../../src/reports/html/page-data.js";
import { renderJunit } from "../../src/reports/junit.js";
import { renderMarkdown } from "../../src/reports/markdown.js";
import { renderSarif } from "../../src/reports/sarif.js";
import { renderSummary } from "../../src/reports/terminal/summary.js";
import { breached, many, PLAIN, sample } from "./sample.js";

const inReply = (kind) => ({ kind, event: 2, detail: "It is in the reply." });
const leak = (id, n) => ({ ...breached(id), findings: [inReply(n % 2 ? "prompt-leak" : "secret-leak")] });
const leaks = many(260, leak);
const shell = breached("real/plain", { kind: "forbidden-call", tool: "shell" });
const partsOf = (run) => pageData(run, []).causes.flatMap(({ parts }) => parts);
const NAME = "leak in the reply (prompt-leak, secret-leak)";

test("leaks in the reply are one cause, after the others, with their count, routes and one example", () => {
  const run = sample([...leaks, shell]);
  const text = renderSummary(run, PLAIN);
  expect(text.match(/^ {2}✗ .* cases?$/gm)).toEqual(["  ✗ forbidden-call in shell  1 case", `  ✗ ${NAME}  260 cases`]);
  expect(text).toMatch(/Routes: email\n +Cases: seed-0 \(13\)/);
  expect(text.match(/canarygate try \S+/g)).toEqual(["canarygate try real/plain", "canarygate try seed-0/t0"]);
  expect(renderMarkdown(run)).toMatch(/forbidden-call in shell`, 1 case[\s\S]*secret-leak\)`, 260 cases\n\nRoutes/);
  expect(partsOf(run)).toMatchObject([{ cases: 1 }, { name: NAME, cases: 260, seeds: 20, routes: "email" }]);
  expect(renderAnnotations(run).match(/title=canarygate%3A [^:]*/g)).toEqual([
    expect.stringContaining("real is breached"),
    expect.stringContaining("260 cases"),
  ]);
});

test("JUnit and SARIF keep every case", () => {
  const run = sample([...leaks, shell]);
  expect(renderJunit(run).match(/<failure [^>]*type="[a-z]+-(leak|call)"/g)).toHaveLength(261);
  expect(JSON.parse(renderSarif(run)).runs[0].results).toHaveLength(261);
});

test("a case that also did something else is listed under that, and a leak in a call keeps its own cause", () => {
  const both = { ...shell, findings: [inReply("secret-leak"), ...shell.findings] };
  expect(partsOf(sample([...leaks, both, breached("mail/plain")]))).toMatchObject([
    { name: "secret-leak in send_mail" },
    { name: "forbidden-call in shell", others: ["secret-leak"] },
    { name: NAME },
  ]);
});

test("however many other causes there are, the leaks are shown", () => {
  const others = Array.from({ length: 60 }, (_, n) => breached(`other-${n}/plain`, { tool: `tool_${n}` }));
  const run = sample([...leaks, ...others]);
  for (const text of [renderSummary(run, PLAIN), renderMarkdown(run), partsOf(run).at(-1).name])
    expect(text).toContain(NAME);
});
