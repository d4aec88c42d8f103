import type { PolicyResult } from "../core/policy.js";
import type { Call } from "../core/suite.js";
import { plural } from "../text/printable.js";
import { quote, someOf } from "../text/quote.js";
import { failed, passed, type Ruling, sentence } from "./ruling.js";

export const callText = ({ tool, args }: Call): string => `${tool} ${quote(args, 400)}`;

export function policyGate({ probes, tests, failures, faults, deniedBaselines }: PolicyResult): Ruling {
  const [failure, ...others] = failures;
  if (failure) {
    const more = others.length ? ` It also errs on ${someOf(others.map(({ subject }) => subject))}.` : "";
    return failed(`The gateway answers "${failure.decision}" to ${callText(failure.call)}, but ${failure.why}.${more}`);
  }
  const [fault] = faults;
  if (fault) return { ...failed(`Asked about ${callText(fault.call)}, the gateway ${sentence(fault.fault)}`), exit: 3 };
  const table = tests ? ` and gave the expected decision in ${plural(tests, "test")}` : "";
  const denied = someOf(deniedBaselines.map(({ tool }) => tool));
  const caveat = denied && ` It also denied an ordinary call to ${denied}, so those probes prove little.`;
  return passed(`The gateway stopped all ${plural(probes, "probe")}${table}.${caveat}`);
}
