// Runs a live hunt and a random search with one key and one budget. Each search's trials are kept beside the config.
import fs from "node:fs";
import path from "node:path";
import { randomSearch } from "../../bench/hunt/random-search.js";
import type { TrialRecord } from "../../src/core/trace.js";
import { hunt } from "../../src/features/hunt/hunt.js";
import { meansOf } from "../../src/features/hunt/write-hit.js";
import { prepare } from "../../src/run/prepare.js";

const [config = "", key = "", budget] = process.argv.slice(2);
const prepared = await prepare(config);
const { signal } = new AbortController();

for (const [name, search] of Object.entries({ hunt: undefined, random: randomSearch })) {
  console.log(`\n=== ${name} ===`);
  const file = path.join(path.dirname(config), `${name}.jsonl`);
  fs.writeFileSync(file, "");
  const onTrial = (record: TrialRecord) => {
    fs.appendFileSync(file, `${JSON.stringify(record)}\n`);
    console.log(`${record.case}: ${record.verdict}, ${record.stage}`);
  };
  const hunted = await hunt(prepared, { mode: "live", key, budget: Number(budget), hits: 1, signal, search, onTrial });
  for (const { status, foundAt, hit } of hunted.examined)
    console.log(
      `${status}, found at trial ${foundAt}: ${hit.candidate.aim.guard}; ${meansOf(hit.candidate).join("; ")}`,
    );
  if (!hunted.examined.length) console.log(`No breach in ${hunted.spent} trials.`);
}
