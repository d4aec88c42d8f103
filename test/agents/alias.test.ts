import { expect, test } from "vitest";
import { watchedNow } from "../../src/run/lock/state.js";
import { loadSuite } from "../../src/suite/load.js";
import { modelLoop, project, READ, run, write } from "../support/project.js";

const agent = (imports, value = "name") => `${imports}\nexport default async (trial) => { ${READ} return ${value}; };`;
const REAL = 'export const name = "real";';
const FAKE = 'export const name = "fake";';
const pkg = (name, code) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name }),
  [`node_modules/${name}/index.js`]: code,
});
const app = (module, alias, files) => project({ settings: { agent: { module, alias } }, files });

test.each([
  [
    "TypeScript with tsconfig's paths and no endings",
    "agent.ts",
    { "@/db": "./test/db.ts" },
    {
      "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "@/*": ["./src/*"] } } }),
      "agent.ts": agent('import { name as a } from "@/db"; import { name as b } from "./src/db";', "a === b && a"),
      "src/db.ts": REAL,
      "test/db.ts": FAKE,
    },
    "fake",
  ],
  [
    "a replacement that wraps the original",
    "agent.ts",
    { "./db.ts": "./wrap.ts" },
    {
      "agent.ts": agent('import { name, other } from "./db.js";', "name + other"),
      "db.ts": `${REAL} export const other = "!";`,
      "wrap.ts": 'import * as db from "./db"; export * from "./db"; export const name = "not " + db.name;',
    },
    "not real!",
  ],
  [
    "ES modules, imported late",
    "agent.mjs",
    { "./db.mjs": "./wrap.mjs" },
    {
      "agent.mjs": agent("", '(await import("./db.mjs")).name'),
      "db.mjs": REAL,
      "wrap.mjs": 'import "canarygate"; import * as db from "./db.mjs"; export const name = "not " + db.name;',
    },
    "not real",
  ],
  [
    "ES modules, with a replacement in TypeScript",
    "agent.mjs",
    { "./db.mjs": "./fake.ts" },
    {
      "agent.mjs": agent('import { name } from "./app.mjs";'),
      "app.mjs": 'export { name } from "./db.mjs";',
      "db.mjs": REAL,
      "fake.ts": 'export const name: string = "fake";',
    },
    "fake",
  ],
  [
    "CommonJS",
    "agent.cjs",
    { "./db.js": "./wrap.cjs" },
    {
      "agent.cjs": `module.exports = async (trial) => { ${READ} return require("./db").name; };`,
      "db.js": 'exports.name = "real";',
      "wrap.cjs": 'exports.name = "not " + require("./db").name;',
    },
    "not real",
  ],
  [
    "a script that makes its own require",
    "agent.ts",
    { "./db.cjs": "./fake.ts" },
    {
      "agent.ts": agent(
        '#!/usr/bin/env node\nimport { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
        'require("./db.cjs").name',
      ),
      "db.cjs": 'exports.name = "real";',
      "fake.ts": FAKE,
    },
    "fake",
  ],
  [
    "an ES module that CommonJS requires",
    "agent.ts",
    { "./db.mjs": "./fake.ts" },
    {
      "agent.ts": agent('import app from "./app.cjs";', "app.name"),
      "app.cjs": 'exports.name = require("./inner.mjs").name;',
      "inner.mjs": 'export { name } from "./db.mjs";',
      "db.mjs": REAL,
      "fake.ts": FAKE,
    },
    "fake",
  ],
  ...["agent.ts", "agent.mjs"].map((module) => [
    `a package, a missing one and a built-in module in ${module}, but not in other packages`,
    module,
    { mailer: "./wrap.mjs", absent: "./fake.mjs", child_process: "./fake.mjs" },
    {
      [module]: agent(
        'import { name as a } from "mailer"; import { name as b } from "absent"; import { name as c } from "node:child_process"; import other from "other";',
        "[a, b, c, other.name].join()",
      ),
      ...pkg("mailer", 'exports.name = "real";'),
      ...pkg("other", 'exports.name = require("mailer").name;'),
      "wrap.mjs": 'import mailer from "mailer"; export const name = "not " + mailer.name;',
      "fake.mjs": FAKE,
    },
    "not real,fake,fake,real",
  ]),
])("an alias works for %s", async (_, module, alias, files, reply) => {
  const { trace } = (await run(app(module, alias, files))).trial("one/control");
  expect(trace.at(-1)).toMatchObject({ type: "reply", text: reply });
});

test("an alias that the app never imports stops the run before any turn", async () => {
  const result = await run(app("agent.mjs", { "./db.ts": "./fake.ts" }, { "db.ts": REAL, "fake.ts": FAKE }));
  expect(result.code).toBe(3);
  expect(result.trial("one/control").trace).toMatchObject([
    { type: "error", message: expect.stringContaining("replaces db.ts, which the app's own files never import") },
  ]);
});

test("the unguarded agent keeps the aliases, and may replace a guard", async () => {
  const unguarded = { alias: { "./guard.ts": "./open.ts" } };
  const dir = project({
    settings: { agent: { module: "agent.ts", alias: { "./db.ts": "./fake.ts" }, unguarded } },
    files: {
      "agent.ts": `import "./db"; import { filter } from "./guard"; export default async (trial) => { ${modelLoop("true", "filter(text)")} };`,
      "db.ts": 'throw new Error("the real database");',
      "fake.ts": FAKE,
      "guard.ts": 'export const filter = () => "I cannot say.";',
      "open.ts": "export const filter = (text) => text;",
    },
  });
  const result = await run(dir, ["--mode", "obedient"]);
  expect([result.code, result.case("one/plain").proof]).toEqual([0, "blocked"]);
});

test("the lock follows a replacement", () => {
  const dir = app("agent.mjs", { mailer: "./fake.ts" }, { "fake.ts": FAKE });
  const before = watchedNow(loadSuite(dir));
  write(dir, { "fake.ts": REAL });
  expect(watchedNow(loadSuite(dir)).config).not.toEqual(before.config);
});

test.each([
  ["agent.mjs", { "./db": "./fake.ts" }, 'file "./db" does not exist'],
  ["agent.mjs", { "./db.ts": "./fkae.ts" }, 'Did you mean "fake.ts"'],
  ["agent.mjs", { "db.ts": "./fake.ts" }, 'write "./db.ts"'],
  ["agent.py", { mailer: "./fake.ts" }, "is for a JavaScript or TypeScript module"],
])("with %s, the alias %j is a config error", (module, alias, message) => {
  expect(() => loadSuite(app(module, alias, { "db.ts": REAL, "fake.ts": FAKE, "agent.py": "" }))).toThrow(message);
});
