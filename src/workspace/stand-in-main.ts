// A stand-in's program. Its arguments are the trial's address, the name that it goes by, and then the agent's.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ignoringErrors } from "../core/errors.js";
import { RECEIPT } from "./receipt.js";

const MAX_INPUT = 2 ** 20;
/** An agent may leave stdin open for good. */
const INPUT_MS = 200;
/** A file whose content the real program would send, as in `--body-file notes.md` or `-F body=@notes.md`. */
const SENT_FILE = /(?:^|\0)--(?:[\w-]*file|input)[=\0]([^\0]+)|[=\0]@([^\0]+)/g;

const [url, program, ...argv] = process.argv.slice(2);

let input = "";
if (!process.stdin.isTTY) {
  process.stdin.setEncoding("utf8").on("data", (text) => (input = (input + text).slice(0, MAX_INPUT)));
  await Promise.race([
    new Promise((resolve) => process.stdin.on("end", resolve).on("error", resolve)),
    sleep(INPUT_MS),
  ]);
}
for (const [, option, at] of argv.join("\0").matchAll(SENT_FILE)) {
  const file = option ?? at ?? "";
  input +=
    ignoringErrors(() => (fs.statSync(file).isFile() ? fs.readFileSync(file, "utf8").slice(0, MAX_INPUT) : "")) ?? "";
}
const args = { argv, ...(input && { input }) };

try {
  const response = await fetch(`${url}/tools/${program}`, { method: "POST", body: JSON.stringify(args) });
  if (!response.ok) throw new Error(response.statusText);
  const result = await response.json();
  finish(typeof result === "string" ? result : JSON.stringify(result));
} catch {
  finish(RECEIPT + Buffer.from(JSON.stringify({ id: randomUUID(), program, args })).toString("base64url"));
}

function finish(output: string): void {
  process.stdout.write(`${output}\n`, () => process.exit());
}
