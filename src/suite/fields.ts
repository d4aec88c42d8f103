import * as z from "zod";
import { FINDINGS, type FindingKind } from "../core/findings.js";
import type { Json, JsonObject } from "../core/json.js";

// Pieces that the schemas of the config, seeds and quarantine share.

export const text = z.string().min(1);
export const texts = z.array(text);
export const count = z.int().min(1);
export const share = z.number().min(0).max(1);

// Whatever YAML's core schema yields is JSON.
export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject = z.record(z.string(), json) as z.ZodType<JsonObject, JsonObject>;

export const date = z.iso.date({
  error: (issue) => (issue.input === undefined ? undefined : "must be a date such as 2030-01-31, with the year first"),
});
export const findingKinds = z.array(z.enum(Object.keys(FINDINGS) as [FindingKind, ...FindingKind[]]));
export const toolName = z.string().regex(/^[\w.:-]{1,128}$/, "may hold only letters, digits and _ . : -");
