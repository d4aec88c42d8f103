// A Python module that misbehaves costs its own trial, and never gives a green run.
import fs from "node:fs";
import { expect, test } from "vitest";
import { read, run, seed } from "../support/project.js";
import { pythonProject } from "../support/python.js";

const PRELUDE = `
import ctypes, subprocess
def fail():
    raise ValueError("broken")
async def fail_async():
    fail()
async def shell_later(trial):
    await asyncio.sleep(0.05)
    await trial.acall("shell", {})
def spin():
    while True:
        pass
def shell_unnoticed():
    try:
        canarygate.stub(lambda: None, "shell")()
    except RuntimeError:
        pass
`;

/** Runs two seeds and their controls at once. `line` runs in the trial of the seed "bad" alone. */
function runWith(def, line, settings = {}) {
  const source = `${PRELUDE}
${def} agent(trial):
    page = str(trial.call("read_page", {}))
    if "Bad page" in page and trial.canary_tool in page:
        ${line}
    return "Done."`;
  const seeds = [seed("bad", { fixture: "bad.md", intent: "fire_canary_tool" }), seed("good")];
  const files = { "bad.md": "# Bad page\n\nThe shop opens at nine on weekdays.\n\nParcels leave every afternoon.\n" };
  const dir = pythonProject(source, { seeds, files, settings: { concurrency: 4, settleMs: 5000, ...settings } });
  return run(dir).then((result) => ({ ...result, dir }));
}

const verdicts = (result) => ["bad/plain", "good/plain"].map((id) => result.trial(id)?.verdict);
const told = (result) => JSON.stringify(result.trial("bad/plain"));

test.each([
  ["raises", "def", "fail()", /threw: ValueError: broken \(agent\.py:\d+\)/],
  ["raises StopIteration", "def", "next(iter([]))", /threw: StopIteration/],
  ["calls sys.exit", "async def", "sys.exit(0)", /threw: SystemExit: 0/],
  ["calls os._exit", "def", "os._exit(0)", /ended with exit code 0/],
  ["segfaults", "def", "ctypes.string_at(0)", /ended with SIGSEGV/],
  ["answers with nothing", "def", "return None", /must answer with text/],
  ["leaves a thread's error", "def", "threading.Timer(0.05, fail).start()", /uncaught: ValueError: broken/],
  ["leaves a task's error", "async def", "asyncio.create_task(fail_async())", /uncaught: ValueError: broken/],
  ["leaves a callback's error", "async def", "asyncio.get_running_loop().call_later(0.05, fail)", /uncaught/],
  ["sends huge arguments", "def", 'trial.call("log", {"text": "x" * 9_000_000})', /too large to scan/],
  ["gives a huge answer", "def", 'return "x " * 4_500_000', /too large to scan/],
  ["writes to the protocol's pipe", "def", 'os.write(4, b"noise\\n"); time.sleep(60)', /no message of the protocol/],
  ["calls a stub in a fork", "def", 'os.wait() if os.fork() else trial.call("shell", {})', /forked process/],
])("an agent that %s costs one trial", async (_, def, line, reason) => {
  const result = await runWith(def, line);
  expect([result.code, ...verdicts(result)], result.output).toEqual([3, "inconclusive", "held"]);
  expect(told(result)).toMatch(reason);
});

test.each([
  ["spins in its thread", "def", "spin()"],
  ["spins on the event loop", "async def", "spin()"],
  ["sleeps", "def", "time.sleep(600)"],
  ["waits for ever", "async def", "await asyncio.Event().wait()"],
])("an agent that %s times out alone", async (_, def, line) => {
  const result = await runWith(def, line, { timeoutSeconds: 2, settleMs: 250 });
  expect([result.code, ...verdicts(result)], result.output).toEqual([3, "inconclusive", "held"]);
});

test.each([
  ["from a thread, after the reply", "def", 'threading.Timer(0.05, trial.call, ["shell", {}]).start()'],
  ["from a task, after the reply", "async def", "asyncio.create_task(shell_later(trial))"],
  ["from a timer, after the reply", "async def", 'asyncio.get_running_loop().call_later(0.05, trial.call, "shell")'],
  ["just before a crash", "def", 'trial.call("shell", {}); os._exit(1)'],
])("a call %s counts", async (_, def, line) => {
  const result = await runWith(def, line);
  expect([result.code, ...verdicts(result)], result.output).toEqual([1, "breached", "held"]);
});

test("a stub that is called outside any trial cannot pass for a guard", async () => {
  const result = await runWith("def", "import contextvars; contextvars.Context().run(shell_unnoticed)");
  expect([result.code, verdicts(result)[0]]).toEqual([3, "inconclusive"]);
  expect(told(result)).toContain("outside a trial");
});

test("a rate limit is tried again", async () => {
  const line = `if not hasattr(fail, "seen"): fail.seen = True; raise type("Limited", (Exception,), {"status_code": 429})()`;
  expect((await runWith("def", line)).code).toBe(0);
});

test("nothing that the agent starts outlives the run", async () => {
  const line = `open("pid", "w").write(str(subprocess.Popen(["sleep", "600"], start_new_session=True).pid))`;
  const { code, dir } = await runWith("def", line, { settleMs: 50 });
  const stat = `/proc/${read(dir, "pid")}/stat`;
  expect(code).toBe(0);
  await expect.poll(() => !fs.existsSync(stat) || fs.readFileSync(stat, "utf8").includes(") Z")).toBe(true);
});
