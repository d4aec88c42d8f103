import type { QuarantineEntry } from "../core/suite.js";
import { date, findingKinds, text } from "./fields.js";
import { strict } from "./issues.js";
import type { YamlFile } from "./yaml-file.js";

const said = text.regex(/\S|^$/, "must not be blank");

export const quarantineEntrySchema = strict({
  case: text,
  owner: said,
  until: date,
  reason: said,
  excuse: findingKinds.default([]),
});

export function readQuarantine(file: YamlFile): QuarantineEntry[] {
  if (file.data === null) return [];
  if (Array.isArray(file.data))
    return file.data.flatMap((raw, index) => file.parse(quarantineEntrySchema, raw, [index]) ?? []);
  file.report([], 'the quarantine is a list. Start each entry with "- case: …".');
  return [];
}
