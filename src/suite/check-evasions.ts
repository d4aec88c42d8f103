import { EVASION_NAMES } from "../attacks/evasions/table.js";
import { didYouMean } from "../text/nearest.js";
import type { Config } from "./config-schema.js";
import type { KeyPath } from "./issues.js";
import type { YamlFile } from "./yaml-file.js";

export function checkEvasions(file: YamlFile, at: KeyPath, names: Config["evasions"]): void {
  for (const [i, name] of (Array.isArray(names) ? names : []).entries()) {
    if (EVASION_NAMES.includes(name)) continue;
    const mend =
      name === "all"
        ? ' Write "evasions: all", with no brackets.'
        : didYouMean(name.replace(/^as-|-\d+$/g, ""), EVASION_NAMES);
    file.report([...at, i], `there is no evasion "${name}".${mend}`);
  }
}
