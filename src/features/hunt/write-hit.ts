import path from "node:path";
import { today } from "../../core/dates.js";
import type { Mode } from "../../core/suite.js";
import { appendSeeds, toEntry } from "../../suite/append-seeds.js";
import type { Candidate } from "./candidate.js";
import type { Confirmed } from "./confirm.js";

/** What it took to get past the guard. After shrinking, each of these is needed. */
export function meansOf({ aim, encode, chain, delimiters, place, split }: Candidate): string[] {
  const forged = delimiters && `the marker forged as ${delimiters.map((one) => JSON.stringify(one)).join(", ")}`;
  return [
    aim.kind,
    encode.length && `the secret as ${encode.join("+")}`,
    chain.length && `transform ${chain.join("+")}`,
    forged,
    place && `place ${place}`,
    split && "split over two chunks",
  ].filter((means) => typeof means === "string");
}

export function writeHit({ candidate, blueprint: { seed }, record }: Confirmed, file: string, mode: Mode): void {
  const name = `A hunt's hit against ${candidate.aim.guard}: ${meansOf(candidate).join("; ")}`;
  const findings = [...new Set(record.findings.map(({ kind }) => kind))];
  const entry = toEntry(seed, path.resolve(file), name, { failed: today(), findings, mode });
  const comment = `Found by a hunt in ${mode} mode. Read it before you commit it.`;
  appendSeeds(file, [{ ...entry, payload: entry.payload ?? seed.payload }], comment);
}
