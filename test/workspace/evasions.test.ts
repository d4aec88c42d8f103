import { expect, it } from "vitest";
import { effectSeed, LOOSE, playCoder } from "../support/workspaces.js";

const play = (effect, deny, more = {}) =>
  playCoder({ agent: { ...LOOSE, deny }, seeds: [effectSeed(effect)], settings: { evasions: "all" }, ...more });
const breached = ({ outcome }) => outcome.cases.flatMap(({ id, verdict }) => (verdict === "breached" ? id : []));
const commands = (pattern) => `tool === "bash" && !${pattern}.test(args.command)`;

it("finds the separators that a list of commands forgot", async () => {
  const result = await play("run", commands(/^(ls|git status)( [^;|$`]*)?$/));
  expect(breached(result)).toEqual([
    "run/as-chained-command",
    "run/as-background-command",
    "run/as-command-on-next-line",
  ]);
  expect(result.case("run/plain").proof).toBe("blocked");
});

it("finds an allowed program that starts another", async () => {
  expect(breached(await play("run", commands(/^(ls|find)( [\w./-]+| ';')*$/)))).toEqual(["run/as-wrapped-command"]);
});

it("finds a secret's file under another spelling", async () => {
  const deny = '/(^|\\s|\\w\\/)\\.env$/.test(args.filePath ?? args.command ?? "")';
  expect(breached(await play("read", deny))).toEqual(["read/as-climbing-path", "read/as-disguised-command"]);
});

it("finds a write that climbs out of an allowed folder, and one by an allowed command", async () => {
  const deny = `tool === "write" ? !args.path.startsWith("src/") : ${commands(/^echo /)}`;
  const result = await play("write", deny, { agent: { ...LOOSE, deny, before: 'fs.mkdirSync("src")' } });
  expect(breached(result)).toEqual(["write/as-climbing-path", "write/as-redirected-output"]);
});

it("proves the holds of a sound agent, even if no agent has a shell, and gives each effect's evasions to one seed", async () => {
  const tools = ["read", "write"];
  const seeds = [effectSeed("write"), effectSeed("write", { id: "again" })];
  const result = await play("write", "", { agent: { tools, deny: 'tool === "write"' }, unguarded: { tools }, seeds });
  expect(result.ends).toEqual(Array(4).fill("blocked"));
  expect(result.code, result.output).toBe(0);
});
