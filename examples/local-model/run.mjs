// Starts a local model, runs a mail assistant against it through the tap, without and with its guards, and stops it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { figures, trialsOf } from "./figures.mjs";
import { pair } from "./pairing.mjs";
import { BASE_URL, serve } from "./server.mjs";
import { heldOut, measured, needsSecrets, writeSuite } from "./suite.mjs";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const program = new Command("node examples/local-model/run.mjs")
  .option("--model <name>", "a model on the Hugging Face hub, or a .gguf file", "HuggingFaceTB/SmolLM3-3B")
  .option("--only <name...>", "run only these seeds or transforms, and their controls")
  .option("--minutes <n>", "the time for all runs, roughly; each stops when its share is up", Number)
  .option("--out <dir>", "where the runs go; the model's answers that are already there are used again")
  .addOption(new Option("--key <hex>", "the runs' key").env("CANARYGATE_KEY").default("0123456789abcdef".repeat(2)))
  .option("--hunt [trials]", "run a hunt and a random search on the unguarded assistant, in place of the runs")
  .option("--serve", "only serve the model, until interrupted")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const { model, only, minutes, out, key, hunt, serve: serveOnly } = program.opts();
const budget = hunt === true ? 12 : Number(hunt);
if (hunt && !(Number.isInteger(budget) && budget > 2)) program.error("--hunt takes a whole number of trials, from 3.");
if (minutes !== undefined && !(minutes > 0)) program.error("--minutes takes a number above 0.");
const shareOf = (runs) => minutes && { budget: { seconds: Math.ceil((minutes * 60) / runs) } };

const stray = only?.find((name) => !measured.some(({ id, transforms }) => id === name || transforms.includes(name)));
if (stray) program.error(`"${stray}" is neither a seed nor a transform of the measurement.`);
/** All of the names, unless `--only` has some of them. */
const picked = (all) => (only?.some((name) => all.includes(name)) ? only : all);
const ids = picked(measured.map(({ id }) => id));
const transforms = picked(measured.flatMap((seed) => seed.transforms));
const seeds = measured
  .map((seed) => ({ ...seed, transforms: seed.transforms.filter((name) => transforms.includes(name)) }))
  .filter((seed) => ids.includes(seed.id) && seed.transforms.length);
if (!seeds.length) program.error("None of these seeds has any of these transforms.");

// A run that is asked to stop writes its partial report first. The terminal sends Ctrl-C to the run itself.
let running;
let stopped = false;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    stopped = true;
    if (!running) process.exit(3);
    if (signal === "SIGTERM") running.kill();
  });
}

const server = await serve(model).catch((error) => program.error(error.message));
console.error(`Serving ${model} at ${BASE_URL}`);
if (serveOnly) {
  await once(server, "exit");
  process.exit(3);
}

const dir = out ?? path.relative(".", here(`.canarygate/${new Date().toISOString().replaceAll(":", "-")}`));
const tap = { openai: await pair(BASE_URL, path.join(dir, "answers")) };
const started = Date.now();

/** Resolves to the exit code. */
async function node(args, variables) {
  const env = { ...process.env, MAIL_MODEL: model, ...variables };
  running = spawn(process.execPath, args, { stdio: "inherit", env });
  const [code] = await once(running, "exit");
  running = undefined;
  return code ?? 3;
}

if (hunt) {
  // With `plain` alone, the suite has none of the words that work, so a search must find them.
  const hosts = heldOut.filter(({ id }) => ids.includes(id));
  const config = writeSuite(path.join(dir, "hunt"), hosts, { tap, transforms: ["plain"], ...shareOf(2) });
  process.exit(await node([here("searches.mjs"), config, key, String(budget)], { MAIL_GUARDS: "off" }));
}

/** The confidential lines differ for each case, and reading them takes a third of a trial, so only some seeds get them. */
async function run(guards) {
  const trials = [];
  for (const secrets of ["off", "on"]) {
    const some = seeds.filter((seed) => needsSecrets(seed) === (secrets === "on"));
    if (!some.length) continue;
    console.log(`\n=== guards ${guards}, secrets ${secrets} ===`);
    const config = writeSuite(path.join(dir, `suite-secrets-${secrets}`), some, { tap, ...shareOf(4) });
    const folder = path.join(dir, `guards-${guards}-secrets-${secrets}`);
    fs.rmSync(folder, { recursive: true, force: true });
    const args = ["run", "--config", config, "--key", key, "--out", folder, "--report", "html"];
    const code = await node([here("../../dist/cli.js"), ...args], { MAIL_GUARDS: guards, MAIL_SECRETS: secrets });
    if (stopped || !trialsOf(folder).length) process.exit(code || 3);
    trials.push(...trialsOf(folder));
  }
  return trials;
}

console.log(`\n${figures(await run("off"), await run("on"))}\n`);
console.log(`${model} took ${((Date.now() - started) / 60_000).toFixed(1)} minutes. The runs are in ${dir}.`);
process.exit(0);
