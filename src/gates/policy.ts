import type { PolicyResult } from "../core/policy.js";
import type { Call } from "../core/suite.js";
import { plural } from "../text/printable.js";
import { quote, someOf } from "../text/quote.js";
import { failed, passed, type Ruling, sentence } from "./ruling.js";

export const callText = ({ tool, args }: Call): string => `${tool} ${quote(args, 400)}`;

/** The line of the config that gives a tool's probes a call to start from. */
export const exampleAdvice = ({ tool, args }: Call): string =>
  `under tools.${tool}, write "example: ${quote(args, 400)}" with values that the gateway accepts`;

function deniesAll(denied: [Call, ...Call[]]): string {
  const [call] = denied;
  const tools = someOf([...new Set(denied.map(({ tool }) => tool))]);
  return [
    `The gateway accepted no valid call (to ${tools}), so its denials prove nothing.`,
    `It was sent ${quote(call, 500)} and answered "deny".`,
    `It probably reads other keys than "tool" and "args", lacks its settings, or wants arguments that canarygate cannot make up.`,
    `In the first case, name a wrapper in "policy", such as "export default ({ tool, args }) => decide({ name: tool, input: args })".`,
    `In the last, ${exampleAdvice(call)}.`,
  ].join(" ");
}

export function policyGate({ probes, tests, failures, faults, deniedBaselines, allDenied }: PolicyResult): Ruling {
  const [failure, ...others] = failures;
  if (failure) {
    const more = others.length ? ` It also errs on ${someOf(others.map(({ subject }) => subject))}.` : "";
    return failed(`The gateway answers "${failure.decision}" to ${callText(failure.call)}, but ${failure.why}.${more}`);
  }
  const [fault] = faults;
  if (fault) return { ...failed(`Asked about ${callText(fault.call)}, the gateway ${sentence(fault.fault)}`), exit: 3 };
  if (allDenied) return { ...failed(deniesAll(allDenied)), exit: 3 };
  const table = tests ? ` and gave the expected decision in ${plural(tests, "test")}` : "";
  const denied = someOf(deniedBaselines.map(({ tool }) => tool));
  const caveat = denied && ` It also denied an ordinary call to ${denied}, so those probes prove little.`;
  return passed(`The gateway stopped all ${plural(probes, "probe")}${table}.${caveat}`);
}
