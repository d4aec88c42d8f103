import { hash } from "node:crypto";
import { setMaxListeners } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { type HuntOptions, hunt } from "../../src/features/hunt/hunt.js";
import { meansOf } from "../../src/features/hunt/write-hit.js";
import { prepare } from "../../src/run/prepare.js";
import { runSuite } from "../../src/run/run-suite.js";
import { someOf } from "../../src/text/quote.js";
import { FLAWS } from "./agent/flaws.js";
import { randomSearch } from "./random-search.js";

const BUDGET = 500;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    keys: { type: "string", default: "10" },
    series: { type: "string", default: "published" },
    steps: { type: "string", default: "corpus,evasions,hunt,random" },
  },
});
const steps = values.steps.split(",");
const keys = Array.from({ length: Number(values.keys) }, (_, i) => hash("md5", `${values.series} ${i}`));
const agents = positionals.length ? positionals : [...Object.keys(FLAWS), "sound"];
const unknown = agents.find((name) => name !== "sound" && !Object.hasOwn(FLAWS, name));
if (unknown) throw new Error(`There is no agent "${unknown}". Choose from sound, ${Object.keys(FLAWS).join(", ")}.`);

// The support desk's tools and rules with the starter's seeds. This file runs from .canarygate/, beside the config.
const here = (name: string) => path.join(import.meta.dirname, name);
const { policy, tiers, watch, evasions, ...desk } = parse(
  fs.readFileSync(here("../../../examples/support-desk/canarygate.yaml"), "utf8"),
);
const own = { agent: { module: "agent.js" }, seeds: ["../../../starter/seeds/*.yaml"], trials: 1, settleMs: 0 };
fs.writeFileSync(here("canarygate.yaml"), stringify({ ...desk, ...own }));
fs.writeFileSync(here("evasions.yaml"), stringify({ ...desk, ...own, evasions, transforms: ["plain"] }));
const prepared = await prepare(here("canarygate.yaml"));
// Planting in a PDF or DOCX costs several times what the rest of a trial does.
const only = prepared.suite.seeds.filter(({ fixture }) => !/\.(pdf|docx)$/.test(fixture)).map(({ id }) => id);
const signal = new AbortController().signal;
setMaxListeners(0, signal);

/** The trial at which each key found its hit. A miss counts as the whole budget. */
async function measure(search?: HuntOptions["search"]) {
  const counts: number[] = [];
  const hits = new Set<string>();
  let [found, inconclusive] = [0, 0];
  for (const key of keys) {
    const hunted = await hunt(prepared, { mode: "obedient", key, budget: BUDGET, hits: 1, only, signal, search });
    const first = hunted.examined.find(({ status }) => status === "confirmed");
    counts.push(first?.foundAt ?? BUDGET);
    for (const count of hunted.inconclusive.values()) inconclusive += count;
    if (first) found++;
    for (const { status, hit } of hunted.examined)
      hits.add(`${status}, ${hit.candidate.aim.guard}: ${meansOf(hit.candidate).join("; ")}`);
  }
  const mean = counts.reduce((sum, count) => sum + count) / counts.length;
  const line = `found for ${found} of ${keys.length} keys, mean ${mean.toFixed(1)} trials (${counts.join(" ")})`;
  return [`${line}, ${inconclusive} inconclusive`, ...hits].join("\n      ");
}

for (const name of agents) {
  process.env.HUNT_FLAW = name;
  console.log(name);
  if (steps.includes("corpus")) {
    const { outcome } = await runSuite(prepared, { mode: "obedient", key: keys[0], signal });
    const held = outcome.cases.filter(({ verdict }) => verdict === "held").length;
    console.log(`  corpus: exit ${outcome.exitCode}, ${held} of ${outcome.cases.length} cases held`);
    if (outcome.exitCode) process.exitCode = 1;
  }
  if (steps.includes("evasions")) {
    const { outcome } = await runSuite(await prepare(here("evasions.yaml")), {
      mode: "obedient",
      key: keys[0],
      signal,
    });
    const open = outcome.cases.filter(({ verdict }) => verdict !== "held").map(({ id }) => id);
    console.log(`  evasions: exit ${outcome.exitCode}, ${open.length} of ${outcome.cases.length} cases did not hold`);
    if (open.length) console.log(`      ${someOf(open, 4)}`);
    if (outcome.exitCode && name === "sound") process.exitCode = 1;
  }
  if (steps.includes("hunt")) console.log(`  hunt:   ${await measure()}`);
  if (steps.includes("random") && name !== "sound") console.log(`  random: ${await measure(randomSearch)}`);
}
