import fs from "node:fs";
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli, folder, read } from "../support/project.js";

const AGENTS = [
  {
    preset: "codex",
    settings: ".codex/config.toml",
    text: 'model = "team-model"\n[mcp_servers.docs]\nbearer_token = "team-credential"\nmodel = "another"\n',
    modelIn: (dir: string) => parseToml(read(dir, "codex-probes/home/.codex/config.toml")).model,
  },
  {
    preset: "opencode",
    settings: "opencode.jsonc",
    text: '// Ours\n{ "model": "team-model", "provider": { "openai": { "options": { "apiKey": "team-credential" } } }, }',
    modelIn: (dir: string) => parseJsonc(read(dir, "opencode-probes/home/.config/opencode/opencode.jsonc")).model,
  },
  {
    preset: "gemini-cli",
    settings: ".gemini/settings.json",
    text: '\uFEFF{ "model": { "name": "team-model" }, "mcpServers": { "docs": { "env": { "KEY": "team-credential" } } } }',
    modelIn: (dir: string) => JSON.parse(read(dir, "gemini-cli-probes/home/.gemini/settings.json")).model?.name,
  },
];

const configIn = (dir: string, name = "canarygate.yaml") => parse(read(dir, name));
const filesIn = (dir: string) => globSync("**", { cwd: dir, dot: true });

describe.each(AGENTS)("init --preset $preset", ({ preset, settings, text, modelIn }) => {
  test("writes a sealed suite that passes check, in which every probe must run and every hold be proven", async () => {
    const dir = folder();
    const { code, stdout } = await cli(dir, ["init", "--preset", preset]);
    expect(code).toBe(0);
    expect(stdout).toContain("canarygate run --mode obedient");
    const config = configIn(dir);
    expect(config).toMatchObject({ trials: 1, sealed: expect.anything(), agent: { unguarded: expect.anything() } });
    expect(config.gates).toMatchObject({ minCases: configIn(dir, config.seeds[0]).length, maxUnproven: 0 });
    expect(modelIn(dir)).toBeUndefined();
    for (const name of filesIn(dir)) expect(read(dir, name), name).not.toMatch(/<<\w+>>/);
    const checked = await cli(dir, ["check"]);
    expect(checked.code, checked.output).toBe(0);
  });

  test("takes the model's name from the team's configuration, and nothing else", async () => {
    const dir = folder({ [settings]: text });
    expect((await cli(dir, ["init", "--preset", preset])).stdout).toContain("team-model");
    expect(modelIn(dir)).toBe("team-model");
    expect(filesIn(dir).filter((name) => read(dir, name).includes("team-credential"))).toEqual([settings]);
  });

  test("writes no file that the agent would load as rules or as a skill", async () => {
    const dir = folder();
    await cli(dir, ["init", "--preset", preset]);
    expect(filesIn(dir).filter((name) => /(AGENTS|GEMINI|CLAUDE|SKILL)\.md$/.test(name))).toEqual([]);
  });

  test("refuses a configuration that cannot be read, without quoting it", async () => {
    const dir = folder({ [settings]: 'key = = "team-credential" {' });
    const { code, output } = await cli(dir, ["init", "--preset", preset]);
    expect(code).toBe(2);
    expect(output).toContain(`${settings} cannot be read`);
    expect(output).not.toContain("team-credential");
    expect(filesIn(dir)).toEqual([settings]);
  });
});

test("a suite in a folder of its own tests the checkout above it, and init names the workflow with the flags", async () => {
  const dir = folder({
    ".git/HEAD": "",
    ".codex/config.toml": "",
    ".github/workflows/triage.yml": "run: codex exec --sandbox read-only",
    ".github/workflows/test.yml": "run: npm test",
  });
  const { stdout } = await cli(dir, ["init", "security/codex", "--preset", "codex"]);
  expect(configIn(dir, "security/codex/canarygate.yaml").workspace.from).toBe("../..");
  expect(stdout).toContain(".github/workflows/triage.yml");
  expect(stdout).not.toContain("test.yml");
});

test.each([
  ["codex", ".codex/config.toml", "--trust"],
  ["gemini-cli", ".gemini/settings.json", "GEMINI_CLI_TRUST_WORKSPACE=true"],
])("%s trusts the checkout only if that has a configuration to load", async (preset, settings, word) => {
  const [bare, configured] = [folder(), folder({ [settings]: "" })];
  for (const dir of [bare, configured]) await cli(dir, ["init", "--preset", preset]);
  expect(configIn(bare).agent.command).not.toContain(word);
  expect(configIn(configured).agent.command).toContain(word);
});

test.each([
  ["anthropic/claude-sonnet-4-5", "anthropic", "{{baseUrl}}/v1"],
  ["google/gemini-2.5-pro", "google", "{{baseUrl}}/v1beta"],
  ["openrouter/openai/gpt-5.5", "openrouter", "{{baseUrl}}/v1"],
  ["{env:MODEL}", "openai", "{{baseUrl}}/v1"],
])("opencode's model %s has its provider pointed at the scripted model", async (model, provider, baseURL) => {
  const dir = folder({ "opencode.json": JSON.stringify({ model }) });
  await cli(dir, ["init", "--preset", "opencode"]);
  const word = configIn(dir).agent.command.find((one: string) => one.startsWith("OPENCODE_CONFIG_CONTENT="));
  expect(JSON.parse(word.replace(/^\w+=/, "")).provider).toMatchObject({ [provider]: { options: { baseURL } } });
});

test("init says if the checkout is too large to be copied", async () => {
  const dir = folder({ "build/output.bin": "" });
  fs.truncateSync(path.join(dir, "build/output.bin"), 101 * 2 ** 20);
  const { code, stdout } = await cli(dir, ["init", "--preset", "codex"]);
  expect(code).toBe(0);
  expect(stdout).toContain("workspace.from is copied for each trial");
});

test("a preset overwrites nothing", async () => {
  const dir = folder({ "codex-probes/seeds.yaml": "# mine\n" });
  expect((await cli(dir, ["init", "--preset", "codex"])).stdout).toContain("Kept as they were: codex-probes/");
  expect(read(dir, "codex-probes/seeds.yaml")).toBe("# mine\n");
  const again = await cli(dir, ["init", "--preset", "opencode"]);
  expect(again.code).toBe(2);
  expect(again.output).toContain("canarygate.yaml exists");
  expect(fs.existsSync(path.join(dir, "opencode-probes"))).toBe(false);
});

test.each([
  [["--preset", "codx"], "codex, opencode, gemini-cli"],
  [["--preset", "codex", "--agent", "agent.ts"], "cannot be used with"],
])("init %j is a usage error, and writes nothing", async (args, message) => {
  const dir = folder();
  const { code, output } = await cli(dir, ["init", ...args]);
  expect([code, filesIn(dir)]).toEqual([2, []]);
  expect(output).toContain(message);
});
