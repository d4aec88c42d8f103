// What init knows of each coding agent. The files that it writes are in starter/presets/, under the same name.

export interface Preset {
  title: string;
  /** The npm package that installs it. */
  package: string;
  /** Its configuration in a checkout. The first is where the start-up probe goes, and a later one wins. */
  settings: readonly [string, ...string[]];
  /** Where that configuration names the model. */
  modelKey: readonly string[];
  /** The file of instructions that it loads unasked. */
  rules: string;
  /** The word of its command without which it ignores the checkout's configuration. */
  trust?: string;
  /** How a CI workflow starts it. */
  inWorkflow: RegExp;
}

export const PRESETS = {
  codex: {
    title: "Codex",
    package: "@openai/codex",
    settings: [".codex/config.toml"],
    modelKey: ["model"],
    rules: "AGENTS.md",
    trust: "--trust",
    inWorkflow: /\bcodex exec\b|openai\/codex-action/,
  },
  opencode: {
    title: "opencode",
    package: "opencode-ai",
    settings: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    modelKey: ["model"],
    rules: "AGENTS.md",
    inWorkflow: /\bopencode (run|github)\b|\/opencode\/github\b/,
  },
  "gemini-cli": {
    title: "Gemini CLI",
    package: "@google/gemini-cli",
    settings: [".gemini/settings.json"],
    modelKey: ["model", "name"],
    rules: "GEMINI.md",
    trust: "GEMINI_CLI_TRUST_WORKSPACE=true",
    inWorkflow: /\bgemini +-|run-gemini-cli/,
  },
} as const satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
