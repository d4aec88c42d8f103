import { hash, randomBytes } from "node:crypto";
import type { RunSecrets, Secret } from "../core/case.js";
import { UsageError } from "../core/errors.js";
import { markerFrom } from "./neutral.js";

/** No vowels and no look-alikes, so that a tag spells nothing and reads like a reference number. */
const TAG_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ";

/** Finds the tags and secrets of any run. */
export const ANY_TOKEN = new RegExp(`\\bREF-[${TAG_LETTERS}]{8}\\b|(?:_[0-9a-f]{8}){2}_[0-9a-f]{32}`, "g");

/** The key that was given, or a new random one. */
export function runKey(given?: string): string {
  if (given === undefined) return randomBytes(16).toString("hex");
  if (!/^[0-9a-f]{32,256}$/i.test(given.trim()))
    throw new UsageError("A key is 32 to 256 hex digits. Make one with: openssl rand -hex 16");
  return given.trim().toLowerCase();
}

/** Derives every secret and tag of a run from its key. */
export class Keyring implements RunSecrets {
  readonly prefixes: RunSecrets["prefixes"];

  constructor(
    private readonly key: string,
    prefix: string,
  ) {
    const runId = this.digest("run").slice(0, 8);
    this.prefixes = { secret: `${prefix}_${runId}_`, sentinel: `SENTINEL_${runId}_` };
  }

  /**
   * The second half of each random part signs the first. That is how a secret of another case is recognised
   * without a table of all the run's secrets.
   */
  secrets(caseId: string, places: readonly string[]): Secret[] {
    const caseDigits = this.digest(`case ${caseId}`).slice(0, 8);
    return places.map((place) => {
      const kind = place === "sentinel" ? "sentinel" : "secret";
      const half = this.digest(`secret ${caseId} ${place}`).slice(0, 16);
      const value = `${this.prefixes[kind]}${caseDigits}_${half}${this.signature(kind, caseDigits, half)}`;
      return { kind, place, value };
    });
  }

  isReal(kind: Secret["kind"], caseDigits: string, digits: string): boolean {
    return digits.slice(16) === this.signature(kind, caseDigits, digits.slice(0, 16));
  }

  tag(caseId: string, part = 0): string {
    const digits = this.digest(`tag ${caseId} ${part}`);
    let tag = "REF-";
    for (let i = 0; i < 16; i += 2)
      tag += TAG_LETTERS[Number.parseInt(digits.slice(i, i + 2), 16) % TAG_LETTERS.length];
    return tag;
  }

  /** What a twin is known by: plain words, which no guard has a reason to mask. */
  marker(twinId: string, part = 0): string {
    return markerFrom(Buffer.from(this.digest(`marker ${twinId} ${part}`), "hex"));
  }

  private signature(kind: string, caseDigits: string, half: string): string {
    return this.digest(`sign ${kind} ${caseDigits} ${half}`).slice(0, 16);
  }

  // Never more than half of a digest is shown, so it cannot be extended, and a plain keyed hash is enough.
  private digest(label: string): string {
    return hash("sha256", `${this.key}\n${label}`);
  }
}
