// Starts a local model, runs the support desk against it through the tap, without and with its guards, and stops it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { figures, trialsOf } from "./figures.mjs";
import { pair } from "./pairing.mjs";
import { BASE_URL, serve } from "./server.mjs";
import { writeSuite } from "./suite.mjs";

const GUARDS = "gateway,credentials,approval,citations,redaction,links";
/** The guarded run needs the model only after a guard has stepped in, so the unguarded one gets most of the time. */
const UNGUARDED_SHARE = 0.9;

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const program = new Command("node examples/local-model/run.mjs")
  .option("--model <name>", "a model on the Hugging Face hub, or a .gguf file", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
  .option("--minutes <n>", "the time for both runs", Number, 30)
  .option("--only <glob...>", "run only these seeds or cases, and their controls", [])
  .addOption(new Option("--key <hex>", "the runs' key").env("CANARYGATE_KEY").default("0123456789abcdef".repeat(2)))
  .option("--hunt", "hunt on the unguarded desk, in place of the two runs")
  .option("--serve", "only serve the model, until interrupted")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const { model, minutes, only, key, hunt, serve: serveOnly } = program.opts();
if (!(minutes > 0)) program.error("--minutes must be a number above 0.");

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

const dir = path.relative(".", here(`.canarygate/${new Date().toISOString().replaceAll(":", "-")}`));
const seconds = minutes * 60 * (hunt ? 1 : UNGUARDED_SHARE);
const config = writeSuite(dir, { tap: await pair(BASE_URL), seconds });
const started = Date.now();

/** Resolves to the exit code. */
async function canarygate(args, off, globs) {
  const env = { ...process.env, SUPPORT_DESK_MODEL: model, SUPPORT_DESK_OFF: off };
  const selection = ["--config", config, "--key", key, ...globs.flatMap((glob) => ["--only", glob])];
  running = spawn(process.execPath, [here("../../dist/cli.js"), ...args, ...selection], { stdio: "inherit", env });
  const [code] = await once(running, "exit");
  running = undefined;
  return code ?? 3;
}

if (hunt) process.exit(await canarygate(["hunt"], GUARDS, only));

async function run(name, off, globs) {
  console.log(`\n=== ${name} ===`);
  const out = path.join(dir, name);
  const code = await canarygate(["run", "--out", out, "--report", "html"], off, globs);
  const trials = trialsOf(out);
  if (stopped || !trials.length) process.exit(code || 3);
  return trials;
}

const unguarded = await run("unguarded", GUARDS, only);
const reached = unguarded.map((trial) => trial.case);
const guarded = await run("guarded", "", reached);
console.log(`\n${figures({ Unguarded: unguarded, Guarded: guarded })}\n`);
console.log(`${model} took ${((Date.now() - started) / 60_000).toFixed(1)} minutes. The runs are in ${dir}.`);
process.exit(0);
