import type { Plan } from "../core/run.js";
import type { EngineOptions } from "../engine/engine.js";
import type { ReportName } from "../reports/table.js";

/** Each setting means what the flag of `canarygate run` with the same name means. */
export interface RunOptions
  extends Partial<Pick<Plan, "key" | "mode" | "tier" | "shard" | "trials">>,
    Pick<EngineOptions, "signal" | "onStart" | "onTrial"> {
  /** The run folder. By default a new one beside the config or, with `resume`, the latest there. */
  out?: string;
  only?: readonly string[];
  partial?: boolean;
  resume?: boolean;
  bail?: boolean;
  reports?: readonly ReportName[];
}
