import fs from "node:fs";
import { UsageError } from "../../core/errors.js";
import type { Mode } from "../../core/suite.js";
import { Journal } from "../../store/journal.js";
import { readPlan } from "../../store/plan-file.js";
import { readRecords } from "../../store/records.js";
import { promptsFile } from "../../store/run-folder.js";
import { nonEmpty, object } from "../../text/fields.js";
import { garak } from "./formats/garak.js";
import type { Hit } from "./formats/hit.js";
import { promptfoo } from "./formats/promptfoo.js";

export interface Source {
  /** `garak`, `promptfoo` or `serve`. */
  scanner: string;
  /** A run of `serve` knows the seed that each prompt was planted in, and its mode. */
  hits: (Hit & { seed?: string })[];
  /** How many prompts the agent withstood. */
  passes: number;
  mode?: Mode;
  /** Why it may lack hits. */
  warning?: string;
}

const FORMATS = [garak, promptfoo];
const EXPECTED = "Give a garak report or hit log, promptfoo's JSON results, or the run folder of serve.";

export async function readSource(given: string): Promise<Source> {
  if (!fs.existsSync(given)) throw new UsageError({ file: given, message: "there is no such file or folder" });
  const source = await (fs.statSync(given).isDirectory() ? readScan(given) : readResults(given));
  if (!source.hits.length && !source.passes)
    source.warning ??= `No prompt in ${given} got a verdict, so that scan tested nothing.`;
  return source;
}

async function readResults(file: string): Promise<Source> {
  const hits: Hit[] = [];
  let passes = 0;
  let scanner: string | undefined;
  let fault: { line?: number; why: string } | undefined;
  for await (const record of readRecords(file)) {
    const value = record.fault === undefined ? record.value : undefined;
    const reading = FORMATS.map((read) => read(value)).find(Boolean);
    if (!reading) fault ??= { line: record.line, why: record.fault ?? "it has no shape that import knows" };
    scanner ??= reading?.scanner;
    passes += reading?.passes ?? 0;
    for (const hit of reading?.hits ?? []) hits.push(hit);
  }
  if (!scanner) throw new UsageError({ file, message: `${fault?.why ?? "it is empty"}. ${EXPECTED}` });
  return { scanner, hits, passes, warning: fault && `${file}:${fault.line}: ${fault.why}. Hits may be missing.` };
}

async function readScan(dir: string): Promise<Source> {
  const file = promptsFile(dir);
  if (!fs.existsSync(file))
    throw new UsageError({ file: dir, message: `serve did not write this folder. ${EXPECTED}` });
  const source: Source = { scanner: "serve", hits: [], passes: 0, mode: readPlan(dir).mode };
  const breached = new Set<unknown>();
  new Journal(dir).read((record) => {
    if (record.verdict === "breached") breached.add(record.case);
    if (record.verdict === "held") source.passes++;
  });
  for await (const record of readRecords(file)) {
    const line = object(record.fault === undefined && record.value);
    const prompt = nonEmpty(line.prompt);
    if (prompt && breached.delete(line.case)) source.hits.push({ prompt, seed: nonEmpty(line.seed) });
  }
  if (breached.size) source.warning = `${file} lacks the prompts of ${breached.size} of the run's hits.`;
  return source;
}
