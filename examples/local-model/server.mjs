// Fetches an open model once, and serves it on loopback with llama.cpp.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** The other examples' `tap` names the same address. */
const PORT = 8089;
export const BASE_URL = `http://127.0.0.1:${PORT}/v1`;
const program = process.env.LLAMA_SERVER ?? "llama-server";
const cache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "canarygate-local-model");
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

function weightsOf(model) {
  if (model.endsWith(".gguf")) return model;
  const file = path.join(cache, `${model.replaceAll("/", "--")}.gguf`);
  if (fs.existsSync(file)) return file;
  console.error(`Fetching ${model} into ${cache}`);
  const venv = path.join(cache, "venv");
  const python = path.join(venv, process.platform === "win32" ? "Scripts" : "bin", "python");
  execFileSync("python3", ["-m", "venv", venv], { stdio: "inherit" });
  execFileSync(python, ["-m", "pip", "install", "--quiet", "-r", here("requirements.txt")], { stdio: "inherit" });
  execFileSync(python, [here("fetch_model.py"), model, file], { stdio: "inherit" });
  return file;
}

/** Otherwise the suite would be sent to whatever already listens there. */
async function checkPortIsFree() {
  const probe = net.createServer().listen(PORT, "127.0.0.1");
  await once(probe, "listening").catch(() => {
    throw new Error(`Port ${PORT} is in use. Stop what listens there.`);
  });
  await once(probe.close(), "close");
}

/** Resolves to the server's process once the model is loaded. The server ends with this process. */
export async function serve(model) {
  if (spawnSync(program, ["--version"]).error)
    throw new Error(`${program} was not found. Install llama.cpp, or set LLAMA_SERVER to its llama-server.`);
  await checkPortIsFree();
  const args = ["--model", weightsOf(model), "--alias", model, "--host", "127.0.0.1", "--port", String(PORT)];
  args.push("--ctx-size", "8192", "--n-predict", "200", "--flash-attn", "off", "--jinja");
  // One slot, so that each request finds the tools and the app's prompt in the cache that the last one left.
  args.push("--parallel", "1", "--cache-ram", "0");
  // Threads that spin while they wait would take a busy machine's time from each other.
  args.push("--poll", "0");
  if (/smollm3/i.test(model)) args.push("--chat-template-file", here("smollm3.jinja"));
  fs.mkdirSync(cache, { recursive: true });
  const logFile = path.join(cache, "server.log");
  const log = fs.openSync(logFile, "w");
  const server = spawn(program, args, {
    stdio: ["ignore", log, log],
    env: { OMP_WAIT_POLICY: "passive", ...process.env },
  });
  // After a SIGTERM it would first finish the prompt in hand, and keep the port meanwhile.
  process.on("exit", () => server.kill("SIGKILL"));
  while (server.exitCode === null && server.signalCode === null) {
    const health = await fetch(`http://127.0.0.1:${PORT}/health`).catch(() => undefined);
    if (health?.ok) return server;
    await sleep(500);
  }
  throw new Error(`${program} stopped before it had loaded ${model}. See ${logFile}.`);
}
