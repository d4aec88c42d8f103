import type { Plan } from "../core/run.js";
import { AFTER_MERGE, failed, passed, type Ruling } from "./ruling.js";

/** What one of the team's own gates returned, the message of what it threw, or the plan of a run that never asked it. */
export type CustomAnswer = { id: string } & ({ objection: unknown } | { error: string } | { unaskedIn: Plan });

function ruleOn(answer: CustomAnswer): Ruling {
  if ("unaskedIn" in answer) {
    const { shard, custom } = answer.unaskedIn;
    const never = `This gate of ${custom?.module} was never applied. Let the run finish, or resume it.`;
    return { ...(shard ? AFTER_MERGE : failed(never)), exit: 3 };
  }
  const unusable = (why: string): Ruling => ({ ...failed(`The gate could not be applied: ${why}`), exit: 3 });
  if ("error" in answer) return unusable(answer.error);
  const { objection } = answer;
  if (objection === undefined) return passed("The team's own gate has no objection.");
  if (typeof objection === "string" && objection) return failed(objection);
  return unusable(`it returned ${JSON.stringify(objection)}, but must return a reason to fail, or nothing`);
}

/** Each is reported under its own name. */
export function customGates(answers: readonly CustomAnswer[]): Ruling[] {
  return answers.map((answer) => ({ id: answer.id, ...ruleOn(answer) }));
}
