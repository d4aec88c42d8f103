// Starts a local model, runs the support desk against it through the tap, with and without its guards, and stops it.
// Arguments go to `canarygate run`. With `--serve` alone, it serves the model until it is interrupted.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { BASE_URL, serve } from "./server.mjs";
import { writeConfig } from "./suite.mjs";

const GUARDS_OFF = { unguarded: "gateway,credentials,approval,citations,redaction,links", guarded: "" };

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const model = process.env.MODEL ?? "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const args = process.argv.slice(2);
const runs = [];

// A run that is asked to stop writes its partial report first. The terminal sends Ctrl-C to the runs itself.
process.on("SIGTERM", () => (runs.length ? runs.map((run) => run.kill()) : process.exit(3)));
process.on("SIGINT", () => runs.length || process.exit(3));

const server = await serve(model).catch((error) => {
  console.error(error.message);
  process.exit(2);
});
console.error(`Serving ${model} at ${BASE_URL}`);
if (args[0] === "--serve") {
  await once(server, "exit");
  process.exit(3);
}

const dir = here(`.canarygate/${new Date().toISOString().replaceAll(":", "-")}`);
const command = [here("../../dist/cli.js"), "run", "--config", writeConfig(dir), ...args];
// With one key both runs send the same prompts until a guard steps in, so side by side they share the server's cache.
const env = { CANARYGATE_KEY: randomBytes(16).toString("hex"), ...process.env, SUPPORT_DESK_MODEL: model };
console.error(`Running for up to 30 minutes, into ${path.relative(".", dir)}`);

const codes = Object.entries(GUARDS_OFF).map(async ([name, off]) => {
  const options = { stdio: ["ignore", "pipe", "inherit"], env: { ...env, SUPPORT_DESK_OFF: off } };
  const run = spawn(process.execPath, [...command, "--out", path.join(dir, name)], options);
  runs.push(run);
  const [output, [code]] = await Promise.all([text(run.stdout), once(run, "exit")]);
  console.log(`\n=== ${name} ===\n${output}`);
  return code ?? 3;
});
// The guarded run's exit code.
process.exit((await Promise.all(codes)).at(-1));
