import { stringify } from "yaml";
import { shownPath } from "../../suite/paths.js";
import { TAP_ADDRESSES } from "./provider.js";
import type { Wiring } from "./wiring.js";

const scalar = (text: string) => (/^[\w./-]+$/.test(text) ? stringify(text).trim() : JSON.stringify(text));

/** Fills in the template of a config for the user's own agent. `module` is the file or its glue. */
export function ownConfig(template: string, dir: string, wiring: Wiring, module = ""): string {
  const { way, python, injectsSystem, callsInPython, watched, provider = "openai" } = wiring;
  const place = (file: string) => scalar(shownPath(file, dir));
  const lines = (...all: (string | false | undefined)[]) => all.flatMap((line) => (line ? `${line}\n` : [])).join("");
  const parts: Record<string, string> = {
    AGENT: lines(
      "command" in way ? `  command: [${way.command.map(scalar).join(", ")}]` : `  module: ${place(module)}`,
      python && `  python: ${place(python)}`,
    ),
    SETTINGS: lines(
      injectsSystem && "system: inject # The planted secrets are added to each model request.",
      callsInPython && "obedient: { calls: python } # The model calls tools by writing code.",
      watched && `watch: { prompts: [${place(watched)}] } # So that a change in the app is noticed.`,
    ),
    TAP: lines(`tap: { ${provider}: ${JSON.stringify(TAP_ADDRESSES[provider])} }`),
  };
  return template.replace(/^(AGENT|SETTINGS|TAP)\r?\n/gm, (_, name: string) => parts[name] ?? "");
}
