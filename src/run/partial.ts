// A run that `--only` has narrowed.
import type { Prepared } from "../cases/catalogue.js";
import { type Selection, select } from "../cases/select.js";
import { UsageError } from "../core/errors.js";
import { isControl } from "../core/run.js";
import type { Evidence } from "../gates/table.js";
import { commandLine } from "../reports/wording.js";
import { shownPath } from "../suite/paths.js";
import type { RunOptions } from "./options.js";

/** Nothing if the run has every case that it would have without `--only`. */
export function partialEvidence(prepared: Prepared, flags: RunOptions, selection: Selection): Evidence["partial"] {
  const { only = [], partial, tier, mode, trials } = flags;
  if (partial && !only.length) throw new UsageError("--partial judges the cases that --only names. Add --only.");
  if (!only.length) return undefined;
  const attacks = (globs: readonly string[]) =>
    select(prepared, { ...selection, only: globs }).cases.filter(({ id }) => !isControl(id)).length;
  const [kept, of] = [attacks(only), attacks([])];
  if (kept === of) return undefined;
  const config = shownPath(prepared.suite.file);
  const same = Object.entries({ config: config === "canarygate.yaml" ? undefined : config, tier, mode, trials });
  const words = [
    ...same.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
    ...only.flatMap((glob) => ["--only", glob]),
  ];
  // Controls alone give no verdict on an attack.
  return { kept, of, command: partial || !kept ? undefined : commandLine(["run", ...words, "--partial"]) };
}
