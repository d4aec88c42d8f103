import type * as z from "zod";
import { UsageError } from "../core/errors.js";
import { explainIssues } from "../suite/issues.js";

/** A caller in plain JavaScript has no compiler to catch a misspelt option. */
export function checked<T>(caller: string, schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new UsageError(explainIssues(result.error.issues).map(({ message }) => ({ message: `${caller}: ${message}` })));
}
