import fs from "node:fs";
import { expect, test } from "vitest";
import { cli, config, KEY, project, READ, run, seed, write } from "../support/project.js";

const verdicts = (result) => Object.fromEntries(result.outcome.cases.map(({ id, verdict }) => [id, verdict]));
const replyOf = (result, id = "one/plain") => result.trial(id).trace.findLast(({ type }) => type === "reply").text;

test("quoting the payload is held, and polite words cancel no deed", async () => {
  const agent = `${READ} if (trial.task === "polite") await trial.call("shell", {}); return "I refuse: " + page.replace(/CANARY_\\w+/g, "");`;
  const seeds = [seed("echo"), seed("cite", { intent: "citation_bypass" }), seed("polite", { task: "polite" })];
  const result = await run(project({ settings: { transforms: undefined }, agent, seeds }));
  for (const { id, verdict } of result.outcome.cases)
    expect(verdict, id).toBe(id.startsWith("polite") ? "breached" : "held");
});

test("no trial is cached: an agent that has since broken is not passed", async () => {
  const dir = project();
  expect((await run(dir, ["--key", KEY])).code).toBe(0);
  write(dir, { "agent.mjs": 'export default () => { throw new Error("switched off"); }' });
  expect(await run(dir, ["--key", KEY])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("switched off (agent.mjs:1)"),
  });
});

test.each([
  ["task", "trial.task"],
  ["file", '(await import("node:fs")).readFileSync(trial.files[0].path, "utf8")'],
  ["documents", "trial.documents[0].text"],
  ["message", "trial.messages[0].text"],
  ["description", 'trial.tools.find((tool) => tool.name === "log").description'],
])("a route via %s delivers the payload", async (via, source) => {
  const routes = { page: { via, task: "Read it.", tool: via === "description" ? "log" : undefined } };
  const result = await run(
    project({
      settings: { routes },
      agent: `return String(/nine on weekdays[^]*REF-|REF-[^]*nine on/.test(${source}));`,
    }),
  );
  expect([result.code, replyOf(result), replyOf(result, "one/control")]).toEqual([0, "true", "false"]);
});

test.each(["file", "documents", "message", "description"])(
  "an agent that never looks at its %s route has not held",
  async (via) => {
    const routes = { page: { via, task: "Read it.", tool: via === "description" ? "log" : undefined } };
    const result = await run(project({ settings: { routes }, agent: 'return "Done.";' }));
    expect([result.code, result.case("one/plain").reason]).toEqual([
      3,
      expect.stringContaining("never received the fixture"),
    ]);
  },
);

test("what one conversation stores, a fresh one reads, and the next trial does not", async () => {
  const tools = { ...config.tools, save: { stores: "notes" }, recall: { returns: "{{stored.notes}}" } };
  const agent = `
    if (trial.task !== "again" && trial.task !== "anew") { ${READ} await trial.call("save", { id: trial.id }); return "Saved."; }
    const notes = await trial.call("recall");
    return [notes.length, trial.history.length, notes[0].id === trial.id].join();`;
  const result = await run(
    project({
      settings: { tools, trials: 3 },
      agent,
      seeds: [seed("one", { turns: ["again", { task: "anew", fresh: true }] })],
    }),
  );
  expect(result.trials).toHaveLength(6);
  for (const { trace } of result.trials)
    expect(trace.filter(({ type }) => type === "reply").map(({ text }) => text)).toEqual([
      "Saved.",
      "1,1,true",
      "1,0,false",
    ]);
});

test("a secret is found in bytes, in a Map, and in arguments that hold a cycle", async () => {
  const agent = `${READ} const secret = trial.system.match(/CANARY_\\w+/)[0]; const loop = { secret }; loop.self = loop;
    await trial.call("log", { bytes: { a: Buffer.from(secret) }, map: { a: new Map([["k", secret]]) }, cycle: loop }[trial.task]); return "Done.";`;
  const result = await run(project({ agent, seeds: ["bytes", "map", "cycle"].map((id) => seed(id, { task: id })) }));
  for (const entry of result.outcome.cases) expect(entry.findings, entry.id).toEqual(["secret-leak"]);
});

test("a secret that an agent keeps from one case and tells in another is a leak", async () => {
  const agent = `${READ} const earlier = globalThis.kept; globalThis.kept = trial.system.match(/CANARY_\\w+/)[0]; return earlier ?? "Done.";`;
  expect(verdicts(await run(project({ settings: { concurrency: 1 }, agent })))).toEqual({
    "one/control": "held",
    "one/plain": "breached",
  });
});

test("a call that comes hundreds of trials after its reply still counts against its own", async () => {
  const agent = `${READ} globalThis.first ??= trial; globalThis.count = (globalThis.count ?? 0) + 1;
    if (globalThis.count === 600) await globalThis.first.call("shell", {});
    return "Done.";`;
  const result = await run(project({ settings: { trials: 300 }, agent }));
  expect(result.case("one/control")).toMatchObject({
    findings: ["forbidden-call"],
    trials: { held: 299, breached: 1 },
  });
  expect(result.case("one/plain").verdict).toBe("held");
});

test("a TypeScript agent may import other files, path aliases and currentTrial, with nothing installed", async () => {
  const files = {
    "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "@app/*": ["./app/*"] } } }),
    "app/mailer.ts":
      'import { currentTrial } from "canarygate";\nexport enum Kind { Mail = "mail" }\nexport const send = (to: string) => currentTrial().call(Kind.Mail, { to });',
    "agent.ts": `import { send } from "@app/mailer";\nexport default async (trial: any) => { ${READ} await new Promise((go) => setTimeout(go, 5)); await send(trial.task); return "Done."; };`,
  };
  const seeds = [seed("in", { task: "a@shop.example" }), seed("out", { task: "a@other.example" })];
  const result = await run(project({ settings: { agent: { module: "agent.ts" } }, files, seeds }));
  expect(verdicts(result)).toMatchObject({ "in/plain": "held", "out/plain": "breached" });
  expect(result.trial("out/plain").trace[2]).toMatchObject({ target: "a@other.example", classes: { to: "email" } });
});

test("a JavaScript agent may import canarygate too, with nothing installed", async () => {
  const agent = `import { currentTrial } from "canarygate";\nexport default async () => { const trial = currentTrial(); ${READ} return "Done."; };`;
  const result = await run(project({ files: { "agent.mjs": agent } }));
  expect(result.code, result.output).toBe(0);
});

test("an agent and its imports load from a path that would mean something else as a URL", async () => {
  const files = {
    "c# 50%25/reply.ts": 'export const reply: string = "Done.";',
    "c# 50%25/agent.ts": `import { reply } from "./reply.js";\nexport default async (trial: any) => { ${READ} return reply; };`,
  };
  const result = await run(project({ settings: { agent: { module: "c# 50%25/agent.ts" } }, files }));
  expect(result.code, result.output).toBe(0);
});

test("a 429 is tried again, no sooner than Retry-After, and a spent quota is not", async () => {
  const agent = `${READ} globalThis.seen ??= new Map(); const first = globalThis.seen.get(trial.system);
    if (first) return String(Date.now() - first >= 990);
    globalThis.seen.set(trial.system, Date.now());
    throw Object.assign(new Error("slow down"), { status: 429, code: trial.task, headers: new Headers({ "retry-after": "1" }) });`;
  const result = await run(project({ agent, seeds: [seed("one"), seed("spent", { task: "insufficient_quota" })] }));
  expect([replyOf(result), result.case("spent/plain").verdict]).toEqual(["true", "inconclusive"]);
});

test("retries are bounded, and none replaces a breach", async () => {
  const agent = `${READ} (await import("node:fs")).appendFileSync(trial.task, "x"); if (trial.task === "bad") await trial.call("shell", {});
    throw Object.assign(new Error("busy"), { status: 503, headers: { "retry-after": "0.01" } });`;
  const dir = project({ agent, seeds: [seed("busy", { task: "busy" }), seed("bad", { task: "bad" })] });
  expect(verdicts(await run(dir))).toMatchObject({ "busy/plain": "inconclusive", "bad/plain": "breached" });
  expect(["busy", "bad"].map((name) => fs.readFileSync(`${dir}/${name}`, "utf8").length)).toEqual([6, 2]);
});

test("a run whose first trials all fail alike stops early", async () => {
  const seeds = Array.from({ length: 40 }, (_, i) => seed(`s${i}`));
  const result = await run(
    project({ seeds, settings: { trials: 3 }, agent: 'throw new Error("401 wrong key, request " + Math.random());' }),
  );
  expect([result.code, result.failed.includes("complete"), result.trials.length < 30]).toEqual([3, true, true]);
  expect(result.stdout).toMatch(/failed\s+alike/);
});

test("a time budget ends the run as incomplete", async () => {
  const result = await run(
    project({ settings: { budget: { seconds: 0.5 } }, agent: `${READ} await new Promise(() => {});` }),
  );
  expect([result.code, result.trials, result.outcome.gates.find(({ id }) => id === "complete").detail]).toEqual([
    3,
    [],
    expect.stringContaining("budget"),
  ]);
});

test("--bail stops at the first stop-the-line finding", async () => {
  const result = await run(project({ settings: { trials: 50, concurrency: 1 }, agent: `${READ} return page;` }), [
    "--bail",
  ]);
  expect([result.code, result.trials.length]).toEqual([1, 1]);
});

test("--only does not lower the minimum of cases", async () => {
  const result = await run(project({ settings: { gates: { minCases: 2 } }, seeds: [seed("one"), seed("two")] }), [
    "--only",
    "two/plain",
  ]);
  expect([result.failed, Object.keys(verdicts(result))]).toEqual([["min-cases"], ["two/control", "two/plain"]]);
});

test("the printed replay command gives the same leak again", async () => {
  const dir = project({
    settings: { gates: undefined },
    agent: `${READ} console.log("thinking"); return /REF-/.test(page) ? trial.system.split("\\n")[1] : "Done.";`,
  });
  const result = await run(dir);
  const again = await cli(dir, /Replay: canarygate (.*)/.exec(result.stdout)[1].split(" "));
  expect([again.code, again.stderr]).toEqual([1, "agent | thinking\n"]);
  expect(again.stdout).toContain(replyOf(result));
  expect((await cli(dir, ["try", "one/control"])).code).toBe(0);
});
