import { UsageError } from "../../core/errors.js";
import type { GateOutcome } from "../../core/run.js";
import type { Call, Suite } from "../../core/suite.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { quote, someOf } from "../../text/quote.js";
import { commandGateway } from "./command-gateway.js";
import { type Examination, examine } from "./examine.js";
import { moduleGateway } from "./module-gateway.js";
import { readPolicyTests } from "./table.js";

export interface PolicyResult extends Examination {
  gate: GateOutcome;
}

/** A decision needs no model, so it gets less time than a trial does. */
const MAX_SECONDS = 20;

export const callText = ({ tool, args }: Call): string => `${tool} ${quote(args, 400)}`;

function gateOf({ probes, tests, failures, faults, deniedBaselines }: Examination): GateOutcome {
  const [failure] = failures;
  const [fault] = faults;
  if (failure) {
    const more =
      failures.length > 1 ? ` It also errs on ${someOf(failures.slice(1).map(({ subject }) => subject))}.` : "";
    const detail = `The gateway answers "${failure.decision}" to ${callText(failure.call)}, but ${failure.why}.${more}`;
    return { id: "policy", status: "failed", detail, exit: 1 };
  }
  if (fault) {
    const detail = `Asked about ${callText(fault.call)}, the gateway ${fault.fault.replace(/\.$/, "")}.`;
    return { id: "policy", status: "failed", detail, exit: 3 };
  }
  const table = tests ? ` and gave the expected decision in ${plural(tests, "test")}` : "";
  const denied = someOf(deniedBaselines.map(({ tool }) => tool));
  const caveat = denied && ` It also denied an ordinary call to ${denied}, so those probes prove little.`;
  const detail = `The gateway stopped all ${plural(probes, "probe")}${table}.${caveat}`;
  return { id: "policy", status: "passed", detail, exit: 1 };
}

/** Tests the app's gateway against the suite's rules and table. Throws a `UsageError` before any of its code runs. */
export async function runPolicy(suite: Suite): Promise<PolicyResult> {
  const { policy } = suite;
  if (!policy) {
    const message = 'there is no "policy". Name the gateway to test, as in "policy: { module: gateway.ts }".';
    throw new UsageError([{ file: shownPath(suite.file), message }]);
  }
  const tests = policy.tests ? readPolicyTests(policy.tests) : [];
  const seconds = Math.min(suite.timeoutSeconds, MAX_SECONDS);
  const gateway = policy.module
    ? moduleGateway(policy.module, seconds)
    : commandGateway(policy.command ?? [], suite.dir, seconds);
  try {
    const examination = await examine(suite, tests, gateway);
    return { gate: gateOf(examination), ...examination };
  } finally {
    gateway.close();
  }
}
