import path from "node:path";
import type { Printout } from "../../reports/terminal/printout.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { PRESETS } from "./presets/table.js";
import type { Scaffolded } from "./scaffold.js";

const SET_UP =
  'The tiers are the keyless set-up: "pr" uses only the scripted model, and says when the agent has changed. To have each change wait for a live run, which needs a model key in CI, uncomment "review" and "onChange" in canarygate.yaml.';

/** Names files at the top, and counts those in each folder. */
function outline(names: readonly string[]): string {
  const tops = names.map((name) => name.replace(/\/.*/, "/")).filter((top) => !top.startsWith("."));
  return [...new Set(tops)]
    .sort()
    .map((top) => (top.endsWith("/") ? `${top} (${plural(tops.filter((one) => one === top).length, "file")})` : top))
    .join(", ");
}

function summarisePreset(out: Printout, { name, checkout }: NonNullable<Scaffolded["preset"]>, place: string): void {
  const { title, settings, package: packageName } = PRESETS[name];
  const { root, model, workflows, obstacle } = checkout;
  const shown = (names: readonly string[]) => names.map((one) => shownPath(path.join(root, one))).join(" and ");
  const found = checkout.settings.length
    ? `Each run tests ${title} with ${shown(checkout.settings)} as it is then.`
    : `There is no ${shown([settings[0]])}, so ${title} is tested with its defaults.`;
  out.text("");
  out.wrap(`${found} ${model ? `The model's name is ${model}.` : "No model is named, so it picks its own."}`);
  out.text("", "Before the first run:");
  const edits = [
    `Copy the flags that ${shown(workflows) || "your CI"} gives ${title} into agent.command in canarygate.yaml.${model ? "" : " Include the model's name, which decides the tools that are offered."}`,
    `Install bubblewrap, and the version of ${packageName} that your CI uses.`,
    ...(obstacle ? [`${obstacle} If a fresh clone would do, run the suite in one.`] : []),
  ];
  for (const edit of edits) out.wrap(edit, undefined, 4, "  - ");
  out.text("", `Next${place}:`, "  canarygate run --mode obedient   see what a fooled model can do, with no key");
}

export function summarise(out: Printout, scaffolded: Scaffolded, dir: string): void {
  const { written, kept, existing, wiring, glue, preset } = scaffolded;
  const place = shownPath(dir) === "." ? "" : ` in ${shownPath(dir)}`;
  if (outline(written)) out.text(`Wrote${place}: ${outline(written)}`);
  const mend = 'To add tools and seeds, run "canarygate generate".';
  if (existing) return void out.text(`${shownPath(existing)} exists, so the suite stays as it is. ${mend}`);
  if (outline(kept)) out.text(`Kept as they were: ${outline(kept)}`);
  if (preset) return void summarisePreset(out, preset, place);
  if (wiring) {
    out.text("");
    out.wrap(wiring.found.join(" "));
    if (wiring.edits.length) out.text("", glue ? `Read ${glue} before the first run:` : "Before the first run:");
    for (const edit of wiring.edits) out.wrap(edit, undefined, 4, "  - ");
  }
  out.text("");
  out.wrap(SET_UP);
  out.text("", `Next${place}:`);
  if (wiring) out.text("  canarygate generate              add the agent's tools, with rules and seeds");
  out.text("  canarygate run --tier pr         attack the agent through a scripted model, with no key");
  out.text("  canarygate prove                 show that every case can fail");
  out.text("  canarygate lock                  record the agent, so that a run can notice a change");
}
