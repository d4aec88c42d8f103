import type { GateOutcome } from "../core/run.js";
import { count, plural } from "../text/printable.js";

/** What a gate makes of its evidence. An `id` or `exit` here replaces that of the gate's row. */
export type Ruling = Pick<GateOutcome, "status" | "detail"> & Partial<Pick<GateOutcome, "id" | "exit">>;

export const passed = (detail: string): Ruling => ({ status: "passed", detail });
export const failed = (detail: string): Ruling => ({ status: "failed", detail });
export const skipped = (detail: string): Ruling => ({ status: "skipped", detail });

export const AFTER_MERGE = skipped("It applies to the whole run, when the shards are merged.");

export const percent = (share: number): string => `${Number((share * 100).toFixed(2))}%`;
export const share = (part: number, total: number, noun: string): string =>
  `${count(part)} of ${plural(total, noun)} (${percent(part / total)})`;
export const sentence = (text: string): string => text.replace(/\.?$/, ".");
