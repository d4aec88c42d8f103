import * as z from "zod";
import { MODES } from "../core/suite.js";
import { REPORTS, type ReportName } from "../reports/table.js";
import { renderSummary } from "../reports/terminal/summary.js";
import { runSuite } from "../run/run-suite.js";
import { count, text, texts } from "../suite/fields.js";
import { strict } from "../suite/issues.js";
import { checked } from "./options.js";
import { preparedOf } from "./suite.js";
import type { RunOptions, RunSuite } from "./types.js";

const optionsSchema = strict({
  mode: z.enum(MODES).optional(),
  key: text.optional(),
  out: text.optional(),
  only: texts.min(1).optional(),
  trials: count.optional(),
  bail: z.boolean().optional(),
  report: z.array(z.enum(Object.keys(REPORTS) as ReportName[])).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onTrial: z.custom<RunOptions["onTrial"]>((value) => typeof value === "function", "must be a function").optional(),
});

export const run: RunSuite = async (suite, options = {}) => {
  const { report, ...rest } = checked("runSuite", optionsSchema, options);
  const finished = await runSuite(preparedOf(suite), { ...rest, reports: report });
  const summary = renderSummary(finished, { colour: false, width: 110 });
  return { ...finished.outcome, dir: finished.dir, summary, trials: finished.trials };
};
