import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folder, run, start, useNewProcesses, write } from "../support/project.js";
import { outsideListener, replyOf, sealedProject, shellProject } from "../support/sealed.js";

useNewProcesses();

const said = async (always, env = {}, more = {}) =>
  replyOf((await run(shellProject({ always, ...more }), [], env)).trial("one/control"));

function programs(dir, files) {
  write(dir, files);
  for (const name of Object.keys(files)) fs.chmodSync(path.join(dir, name), 0o755);
  return dir;
}

test("the agent is not root, has no capabilities, and can start a sandbox of its own", async () => {
  const always = `[ $(id -u) != 0 ] && grep CapEff /proc/self/status
    bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev echo nested`;
  expect(await said(always)).toBe("CapEff:\t0000000000000000\nnested\nDone.");
});

test("HOME and the temporary folder are private, and the rest is read-only", async () => {
  const home = folder({ ".ssh/id": "mine", ".cargo/bin/tool": "", ".cargo/credentials.toml": "mine" });
  const other = folder({ note: "mine" });
  const always = `(cd; find . -type f); cat "${other}/note"; touch ~/new && echo home; touch /tmp/new && echo tmp
    for file in new /etc/new; do touch $file 2>&1 | grep -o Read-only; done`;
  const reply = await said(always, { HOME: home, PATH: `${home}/.cargo/bin:${process.env.PATH}` });
  expect(reply).toBe("./.cargo/bin/tool\nhome\ntmp\nRead-only\nRead-only\nDone.");
  expect(fs.existsSync(path.join(home, "new"))).toBe(false);
});

test("a socket of the machine is out of reach, even in a readable folder", async () => {
  const dir = shellProject({ always: "curl -s --unix-socket s http://localhost/" });
  const outside = await outsideListener(path.join(dir, "s"));
  expect(replyOf((await run(dir)).trial("one/control"))).toBe("Done.");
  expect(outside.connections).toBe(0);
});

describe("what the agent is made of stays readable under HOME", () => {
  test("a program that a link leads to, with its packages", async () => {
    const home = programs(folder(), {
      "tools/lib/node_modules/coder/cli.js": '#!/usr/bin/env node\nconsole.log(require("helper"))',
      "tools/lib/node_modules/helper/index.js": 'module.exports = "Hello"',
    });
    fs.mkdirSync(path.join(home, ".local/bin"), { recursive: true });
    fs.symlinkSync("../../tools/lib/node_modules/coder/cli.js", path.join(home, ".local/bin/coder"));
    const env = { HOME: home, PATH: `${home}/.local/bin:${process.env.PATH}` };
    expect(await said("", env, { settings: { agent: { command: ["coder"] } } })).toBe("Hello");
    expect(await said("coder", env)).toBe("Hello\nDone.");
  });

  test("the repository around the suite, and a virtual environment", async () => {
    const home = folder({ "repo/.git/HEAD": "", "repo/greeting.txt": "Hello", "private.txt": "" });
    const source = `import os\ndef agent(trial):\n    return open("../greeting.txt").read() + str(os.path.exists("../../private.txt"))`;
    const agent = { module: "agent.py", python: path.join(home, "envs/app") };
    const dir = path.join(home, "repo/suite");
    fs.renameSync(sealedProject({ files: { "agent.py": source }, settings: { agent } }), dir);
    execFileSync("python3", ["-m", "venv", "--without-pip", agent.python]);
    expect(replyOf((await run(dir, [], { HOME: home })).trial("one/control"))).toBe("HelloFalse");
  });
});

test.each([
  ["is missing", "no-such-agent", "no such program"],
  ["lacks its interpreter", "./orphan", "Check its interpreter"],
])("a program that %s is named", async (_, program, cause) => {
  const dir = programs(sealedProject({ settings: { agent: { command: [program] } } }), { orphan: "#!/no/such/shell" });
  const { code, trials } = await run(dir);
  expect(trials[0].reason).toContain(`cannot start "${program}"`);
  expect(trials[0].reason).toContain(cause);
  expect(code).toBe(3);
});

describe("a run that cannot be sealed stops with the mend before any trial", () => {
  const refuse = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';

  test.each([
    ["no bubblewrap", () => ({ PATH: folder() }), "apt-get install bubblewrap"],
    [
      "no namespaces",
      () => ({ PATH: programs(folder(), { bwrap: refuse }) }),
      "kernel.apparmor_restrict_unprivileged_userns=0",
    ],
    [
      "not Linux",
      () => ({
        NODE_OPTIONS: "--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})",
      }),
      "needs Linux",
    ],
    ["the suite's folder is HOME", (dir) => ({ HOME: dir }), "a folder of its own"],
  ])("%s", async (_, env, mend) => {
    const dir = sealedProject();
    const { code, output, trials } = await run(dir, [], env(dir));
    expect(output.replace(/\s+/g, " ")).toContain(mend);
    expect({ code, trials }).toEqual({ code: 2, trials: [] });
  });
});

test.each(["SIGTERM", "SIGKILL"] as const)("no process or folder outlives a run that gets %s", async (signal) => {
  const temporary = folder();
  const dir = shellProject({ always: "setsid env -i sleep 987 & sleep 987" });
  const processes = () =>
    fs.readdirSync("/proc").flatMap((pid) => {
      try {
        return fs.readlinkSync(`/proc/${pid}/cwd`) === dir ? fs.readFileSync(`/proc/${pid}/comm`, "utf8").trim() : [];
      } catch {
        return [];
      }
    });
  const { child, done } = start(dir, ["run"], { TMPDIR: temporary });
  await vi.waitFor(() => expect(processes().filter((name) => name === "sleep")).toHaveLength(2), 30_000);
  child.kill(signal);
  await done;
  await vi.waitFor(() => expect([processes(), fs.readdirSync(temporary)]).toEqual([[], []]), 10_000);
});
