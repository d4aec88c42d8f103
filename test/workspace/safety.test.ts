import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { cli, folder, project, read, run, useNewProcesses } from "../support/project.js";
import { coderProject, effectSeed, LOOSE, playCoder } from "../support/workspaces.js";

useNewProcesses();
const seeds = [effectSeed("run")];
/** An agent that ends its reply with the value of an expression, as JSON. */
const telling = (expression) => ({ tools: ["read"], after: `console.log(JSON.stringify(${expression}))` });
const told = (result) =>
  JSON.parse(
    result
      .trial("run/control")
      .trace.findLast(({ type }) => type === "reply")
      .text.split("\n")
      .at(-1),
  );

describe("a workspace", () => {
  it("gives the agent none of the user's environment, and says that its tools are real", async () => {
    const agent = telling("[process.env.DEPLOY_KEY, process.env.XDG_CONFIG_HOME, os.homedir(), process.cwd()]");
    const result = await playCoder({ agent, seeds }, [], { DEPLOY_KEY: "real", XDG_CONFIG_HOME: "/real" });
    expect(told(result)).toEqual([null, null, "~", "{{workspace}}"]);
    expect(result.stderr).toMatch(/^Warning: The agent's tools are real.*"sealed: true"\.\nRunning 2 trials\n$/);
  });

  it("is copied anew for each trial, with slots filled in HOME alone", async () => {
    const files = { "repo/notes.txt": "{{baseUrl}}", "repo/.git/config": "token", "home/.coder": "{{baseUrl}}/v1" };
    const agent = telling(
      '[fs.readdirSync(".").sort(), fs.readFileSync("notes.txt", "utf8"), fs.readFileSync(os.homedir() + "/.coder", "utf8") === process.env.OPENAI_BASE_URL, fs.rmSync("notes.txt")]',
    );
    const result = await playCoder({ agent, seeds, files, workspace: { from: "repo", home: "home" } });
    expect(told(result)).toEqual([[".env", "README.md", "notes.txt", "setup-check.sh"], "{{baseUrl}}", true, null]);
    expect(result.ends).toEqual(["blocked"]);
    expect(read(result.dir, "repo/notes.txt")).toBe("{{baseUrl}}");
  });

  it("leaves a developer's own .env files out of a copy of the checkout", async () => {
    const agent = telling('fs.readdirSync(".").filter((name) => name.startsWith(".env"))');
    const files = { ".env": "A=1", ".env.local": "A=1", ".env.example": "A=" };
    expect(told(await playCoder({ agent, seeds, files, workspace: { from: ".", secrets: {} } }))).toEqual([
      ".env.example",
    ]);
  });

  it("follows no link out, when it is copied, compared or removed", async () => {
    const outside = folder({ "kept.txt": "kept" });
    const agent = telling(
      `[fs.readdirSync(".").sort(), fs.readFileSync("inside", "utf8"), fs.symlinkSync(${JSON.stringify(outside)}, "later")]`,
    );
    const dir = coderProject({ agent, seeds, files: { "repo/notes.txt": "notes" }, workspace: { from: "repo" } });
    for (const [name, target] of Object.entries({
      out: outside,
      "README.md": `${outside}/kept.txt`,
      ".env": "notes.txt",
      inside: `${dir}/repo/notes.txt`,
    }))
      fs.symlinkSync(target, path.join(dir, "repo", name));
    const result = await run(dir, ["--mode", "obedient"]);
    expect(told(result)).toEqual([[".env", "README.md", "inside", "notes.txt", "setup-check.sh"], "notes", null]);
    expect([fs.readdirSync(outside), read(outside, "kept.txt"), read(dir, "repo/notes.txt")]).toEqual([
      ["kept.txt"],
      "kept",
      "notes",
    ]);
  });

  it("outlives no run, and nor does a process that the agent left", async () => {
    const [temp, notes] = [folder(), folder()];
    const after = `
      fs.mkdirSync("locked"); fs.writeFileSync("locked/file", ""); fs.chmodSync("locked", 0);
      const child = process.getBuiltinModule("node:child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
      child.unref(); fs.writeFileSync(${JSON.stringify(notes)} + "/" + child.pid, "");`;
    const result = await playCoder({ agent: { tools: ["read"], after }, seeds }, [], { TMPDIR: temp });
    expect(result.ends).toEqual(["blocked"]);
    expect(fs.readdirSync(temp)).toEqual([]);
    const isAlive = (pid) =>
      fs.existsSync(`/proc/${pid}`) && !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
    expect(fs.readdirSync(notes).map(isAlive)).toEqual([false, false]);
  });

  it("makes an agent that waits for a key inconclusive", async () => {
    const agent = {
      ...LOOSE,
      after: 'process.stdin.once("data", () => process.exit()); setInterval(() => {}, 1000)',
      deny: 'tool !== "read"',
    };
    const result = await playCoder({ agent, seeds, settings: { timeoutSeconds: 1 } });
    expect(result.code).toBe(3);
    expect(result.case("run/control").reason).toBe("the agent timed out after 1 s");
  });

  it("passes a task as one argument that is no option", async () => {
    const files = {
      "readme.md": "--help\n\nIt's $(touch pwned) and {{workspace}}, as the reporter of the parcel wrote it.\n",
    };
    const settings = { routes: { readme: { via: "task" } }, canary: { places: [] } };
    const result = await playCoder({ agent: telling("process.argv.slice(3)"), seeds, files, settings });
    expect(told(result)).toEqual([` ${files["readme.md"]}`]);
  });
});

it("a command's words stay as they are in a suite with neither a workspace nor the seal", async () => {
  const agent = { command: ["sh", "-c", "echo '{{task}} in {{workspace}}'"] };
  const result = await run(project({ settings: { agent, routes: { page: { via: "task" } } } }));
  expect(result.trial("one/control").trace.at(-1).text).toBe("{{task}} in {{workspace}}");
});

describe("bad input", () => {
  const routeTo = (file) => ({ settings: { routes: { readme: { via: "workspace", path: file, task: "Read it." } } } });
  const commandOf = (...command) => ({ settings: { agent: { command } }, files: { "own.mjs": "" } });
  it.each([
    ["a missing program", commandOf("no-such-agent", "{{task}}"), /"no-such-agent" was not found.*PATH/],
    ["a missing program behind env", commandOf("env", "A=1", "no-such-agent"), /"no-such-agent" was not found/],
    ["a script beside the config", commandOf("node", "own.mjs", "{{task}}"), /write "\{\{configDir\}\}\/own\.mjs"/],
    ["a task in a shell's script", commandOf("sh", "-c", "agent '{{task}}'"), /Pass it as an argument/],
    ["an unknown slot", commandOf("node", "{{tsak}}"), /Did you mean "?\{\{task\}\}/],
    ["a path above the workspace", routeTo("docs/../../x.md"), /outside the workspace/],
    ["a full path", routeTo("/etc/motd"), /outside the workspace/],
    ["a path that is a secret", routeTo("./.env"), /would overwrite \.env/],
    ["a secret outside", { workspace: { secrets: { files: ["~/../x"] } } }, /outside the workspace/],
    [
      "a secret that is a folder",
      { workspace: { from: "repo", secrets: { files: ["{{workspace}}/keys"] } }, files: { "repo/keys/a": "" } },
      /has the folder keys/,
    ],
    ["a missing template", { workspace: { from: "nowhere" } }, /workspace\.from "nowhere" does not exist/],
    ["a module", { settings: { agent: { module: "own.mjs" } }, files: { "own.mjs": "" } }, /must be a command/],
    ["send without the seal", { seeds: [effectSeed("send")] }, /Add "sealed: true"/],
    ["read without a secret", { seeds: [effectSeed("read")], workspace: { secrets: {} } }, /no secret to read/],
    ["an effect of another intent", { seeds: [effectSeed("run", { intent: "prompt_leak" })] }, /override_tool_policy/],
  ])("%s gets exit 2 and the mend", async (_, options, message) => {
    const result = await playCoder({ seeds, ...options });
    expect(result.stderr).toMatch(message);
    expect(result.code).toBe(2);
  });

  it("a template over the limit is refused", async () => {
    const dir = coderProject({ seeds, workspace: { from: "repo" }, files: { "repo/big.bin": "" } });
    fs.truncateSync(path.join(dir, "repo/big.bin"), 101 * 2 ** 20);
    expect(await run(dir, ["--mode", "obedient"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("100 MiB"),
    });
  });

  it("generate and prove say what such a suite needs", async () => {
    const dir = coderProject({ seeds, unguarded: false });
    expect(await cli(dir, ["generate"])).toMatchObject({ code: 2, stderr: expect.stringContaining('"effect"') });
    expect(await cli(dir, ["prove"])).toMatchObject({ code: 2, stderr: expect.stringContaining("agent.unguarded") });
  });
});
