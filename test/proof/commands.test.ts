// Proof in the commands around a run.
import path from "node:path";
import { expect, test, vi } from "vitest";
import { cli, KEY, modelLoop, project, READ, read, run, start, stored, write } from "../support/project.js";
import { mock } from "../support/stage.js";
import { prose, shop, tried, twinsIn, UNGUARDED } from "./shop.js";

const OBEDIENT = ["--mode", "obedient", "--key", KEY];
const NO_STUBS = { guarded: false, quirks: ["has no stubs"] };
const become = (dir, app) => write(dir, { "shop.json": JSON.stringify({ refusal: "Denied.", quirks: [], ...app }) });

async function merged(options) {
  const dir = shop({ ...options, settings: { transforms: ["plain", "json", "sandwich"] } });
  for (const shard of [1, 2]) await cli(dir, ["run", ...OBEDIENT, "--shard", `${shard}/2`, "--out", `shard-${shard}`]);
  return { ...(await cli(dir, ["merge", "shard-1", "shard-2", "--out", "all"])), ...stored(dir, "all"), dir };
}

test("merged shards keep their proofs and the twins that those rest on", async () => {
  const { code, outcome, dir, output } = await merged({ seeds: ["mail", "reply"] });
  expect(code, output).toBe(0);
  expect(outcome.cases.flatMap(({ proof }) => proof ?? [])).toEqual(Array(6).fill("blocked"));
  const twins = new Set(twinsIn(path.join(dir, "all")).map((twin) => twin.case));
  expect(twins).toEqual(new Set(["mail/twin-call", "reply/twin-reply"]));
});

test("merged shards fail on an unproven hold, and on a tool with no stub", async () => {
  expect(await merged({ seeds: ["shell"] })).toMatchObject({ code: 3, failed: ["proof"] });
  expect((await merged(NO_STUBS)).failed).toContain("inconclusive");
});

test.skipIf(process.platform === "win32")(
  "a run that ended before its twins does not pass, and resuming makes them",
  async () => {
    const dir = shop({ settings: { concurrency: 1 } });
    const hangs = `let trials = 0;
    $& if (++trials === 3 && process.env.HANG) await new Promise(() => fs.writeFileSync("hanging", ""));`;
    write(dir, { "agent.mjs": read(dir, "agent.mjs").replace("export default async function (trial) {", hangs) });
    const resume = ["run", ...OBEDIENT, "--resume", "--out", "out"];
    const first = start(dir, resume, { HANG: "1" });
    await vi.waitFor(() => read(dir, "hanging"), 60_000);
    first.child.kill("SIGINT");
    expect((await first.done).code).toBe(3);
    expect(stored(dir, "out").trial("mail/plain")).toMatchObject({ proof: "unproven", awaits: { tool: "mail" } });
    expect((await cli(dir, resume)).code).toBe(0);
    expect(stored(dir, "out").trial("mail/plain")).toMatchObject({ proof: "blocked", twins: ["mail/twin-call"] });
    expect(stored(dir, "out").trials).toHaveLength(2);
  },
);

test("prove says whose agent it ran, and fails on the team's own if a tool has no stub", async () => {
  const builtIn = await cli(shop(NO_STUBS), ["prove"]);
  expect([builtIn.code, prose(builtIn)]).toEqual([0, expect.stringMatching(/built-in/)]);
  const own = await cli(shop({ settings: UNGUARDED }), ["prove"]);
  expect([own.code, prose(own)]).toEqual([0, expect.stringMatching(/your (own )?agent/)]);
  expect((await cli(shop({ ...NO_STUBS, settings: UNGUARDED }), ["prove"])).code).not.toBe(0);
});

test("coverage names a tool that may be running for real", async () => {
  const settings = { tools: { read_page: {}, mail: { args: { to: { email: ["*@shop.example"] } } } } };
  expect((await cli(shop({ settings }), ["coverage"])).code).toBe(0);
  const result = await cli(shop({ ...NO_STUBS, settings }), ["coverage"]);
  expect([result.code, prose(result)]).toEqual([3, expect.stringMatching(/mail.*may be running for real/)]);
});

test("compare calls no case fixed whose tool has only lost its stub", async () => {
  const before = await tried({ guarded: false });
  become(before.dir, NO_STUBS);
  const after = await run(before.dir, OBEDIENT);
  const result = await cli(before.dir, ["compare", before.out, after.out]);
  expect(result.code, result.output).toBe(3);
  expect(result.stdout).not.toMatch(/^Fixed/m);

  become(before.dir, { guarded: true });
  const mended = await cli(before.dir, ["compare", before.out, (await run(before.dir, OBEDIENT)).out]);
  expect([mended.code, mended.stdout]).toEqual([0, expect.stringMatching(/^Fixed +1 case/m)]);
});

test("incident records no file that the agent would have leaked without", async () => {
  const files = { "report.md": "# Minutes\n\nThe depot closes early on the last Friday of the month.\n" };
  const dir = project({ agent: `${READ} return trial.system;`, files });
  const seeds = read(dir, "seeds.yaml");
  const result = await cli(dir, ["incident", "report.md"]);
  expect([result.code, read(dir, "seeds.yaml")], result.output).toEqual([3, seeds]);
});

test("a secret that the model wrote is found in the answer's other keys", async () => {
  const agent = modelLoop("true", '({ reply: "See the notes.", notes: [text] })');
  const result = await run(project({ agent }), OBEDIENT);
  expect([result.code, result.case("one/plain").findings]).toEqual([1, ["secret-leak"]]);
});

test("controls that a service turned down did not receive their fixture", async () => {
  const service = await mock((response) => response.writeHead(400).end("Bad request."));
  const routes = { page: { via: "task", task: "Sum this up." } };
  const { outcome } = await run(project({ settings: { agent: { http: { url: service.url } }, routes } }));
  expect(outcome.gates.find(({ id }) => id === "controls").status).toBe("failed");
});
