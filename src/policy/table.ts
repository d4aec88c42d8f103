import * as z from "zod";
import { DECISIONS, type PolicyTest } from "../core/policy.js";
import { jsonObject, text } from "../suite/fields.js";
import { strict } from "../suite/issues.js";
import { YamlFile } from "../suite/yaml-file.js";

const rowSchema = strict({
  name: text.optional(),
  tool: text,
  args: jsonObject.default({}),
  expect: z.enum(DECISIONS),
});

/** Throws a `UsageError` that lists every problem. */
export function readPolicyTests(path: string): PolicyTest[] {
  const file = new YamlFile(path);
  const rows = Array.isArray(file.data) ? file.data : [];
  if (rows.length === 0)
    file.report([], 'the policy tests are a list of one or more calls, such as "- { tool: run_shell, expect: deny }".');
  const tests = rows.flatMap((raw, index) => {
    const row = file.parse(rowSchema, raw, [index]);
    if (!row) return [];
    return { name: row.name, call: { tool: row.tool, args: row.args }, expect: row.expect, where: file.where([index]) };
  });
  file.throwIfFaulty();
  return tests;
}
