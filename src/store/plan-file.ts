import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { FORMAT_VERSION, type Plan } from "../core/run.js";
import { MODES } from "../core/suite.js";
import { writeWhole } from "./write-whole.js";

const LISTS = ["cases", "seeds", "skipped", "routes", "quarantine", "checks"];

const isEnding = (ending: unknown) =>
  isObject(ending) && typeof ending.seconds === "number" && [ending.warnings, ending.gates].every(Array.isArray);

export const planFile = (dir: string) => path.join(dir, "plan.json");

export function writePlan(dir: string, plan: Plan): void {
  writeWhole(planFile(dir), `${JSON.stringify(plan, null, 1)}\n`);
}

export function readPlan(dir: string): Plan {
  const file = planFile(dir);
  const refuse = (message: string) => new UsageError({ file, message });
  if (!fs.existsSync(file)) throw new UsageError(`${dir} is no run folder: it has no plan.json.`);
  let plan: unknown;
  try {
    plan = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
  } catch (error) {
    throw refuse(`is damaged: ${messageOf(error)}. Make the run again.`);
  }
  if (isObject(plan) && typeof plan.formatVersion === "number" && plan.formatVersion > FORMAT_VERSION) {
    throw refuse(
      `has format version ${plan.formatVersion}, and this canarygate reads up to ${FORMAT_VERSION}. Upgrade canarygate.`,
    );
  }
  const whole =
    isObject(plan) &&
    plan.formatVersion === FORMAT_VERSION &&
    typeof plan.key === "string" &&
    typeof plan.trials === "number" &&
    MODES.some((mode) => mode === plan.mode) &&
    typeof plan.startedAt === "string" &&
    !Number.isNaN(Date.parse(plan.startedAt)) &&
    isObject(plan.gates) &&
    (plan.ending === undefined || isEnding(plan.ending)) &&
    LISTS.every((key) => Array.isArray(plan[key]));
  if (!whole) throw refuse("is not a plan that canarygate wrote. Make the run again.");
  return plan as Plan;
}
