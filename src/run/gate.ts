// The stage that applies the gates to a run's results.
import { messageOf } from "../core/errors.js";
import type { Extensions } from "../core/extensions.js";
import type { Outcome } from "../core/run.js";
import type { CustomAnswer } from "../gates/custom.js";
import { decide } from "../gates/decide.js";
import { applyGates, type Evidence } from "../gates/table.js";
import type { ExecutedRun } from "./execute.js";

/** The plan keeps the outcome of each gate that reads more than the journal, so that a stored run decides alike. */
export async function gate(
  { plan, tally, journal, ending }: ExecutedRun & { ending: Partial<Pick<Outcome, "gates">> },
  evidence: Evidence,
  custom?: Extensions["gates"],
): Promise<Outcome> {
  journal.close();
  const unstored = journal.fault && [journal.fault.message];
  plan.ending = { ...ending, gates: [...(ending.gates ?? []), ...applyGates({ ...evidence, unstored })] };
  if (custom && !plan.shard) plan.ending.gates.push(...applyGates({ custom: await ask(custom, decide(plan, tally)) }));
  return decide(plan, tally);
}

async function ask(gates: NonNullable<Extensions["gates"]>, { mode, cases, statistics }: Outcome) {
  const answers: CustomAnswer[] = [];
  for (const [id, custom] of Object.entries(gates)) {
    try {
      answers.push({ id, objection: await custom(structuredClone({ mode, cases, statistics })) });
    } catch (error) {
      answers.push({ id, error: messageOf(error) });
    }
  }
  return answers;
}
