import PQueue from "p-queue";
import {
  baselines,
  harmlessCalls,
  isValid,
  objection,
  type Probe,
  type ProbedSuite,
  probesOf,
} from "../attacks/probes.js";
import { describeProblem } from "../core/errors.js";
import { own } from "../core/json.js";
import { distinct } from "../core/lists.js";
import type { Failure, GatewayDecision, PolicyResult, PolicyTest } from "../core/policy.js";
import type { Call } from "../core/suite.js";
import type { Gateway } from "./gateway.js";

interface Decided {
  call: Call;
  decision?: GatewayDecision;
}

/** A gateway that fails on every call need not be asked them all. */
const MAX_FAULTS = 50;
const bySize = (a: { call: Call }, b: { call: Call }) => JSON.stringify(a.call).length - JSON.stringify(b.call).length;

/** Drops each argument that the gateway's mistake does not depend on. */
async function shrunk(failure: Failure, suite: ProbedSuite, gateway: Gateway): Promise<Failure> {
  let { call } = failure;
  for (const name of Object.keys(call.args)) {
    const { [name]: _, ...args } = call.args;
    const smaller = { tool: call.tool, args };
    if (objection(suite, smaller, failure.decision) !== failure.why) continue;
    if ((await gateway.ask(smaller)).decision === failure.decision) call = smaller;
  }
  return { ...failure, call };
}

function probeFailures(suite: ProbedSuite, probes: Probe[], decisions: (GatewayDecision | undefined)[]): Failure[] {
  const bySubject = new Map<string, Failure>();
  for (const [index, { call, kind, subject }] of probes.entries()) {
    const decision = decisions[index];
    const why = decision && objection(suite, call, decision);
    if (!why) continue;
    const known = bySubject.get(subject);
    const kinds = [...new Set([...(known?.kinds ?? []), kind])];
    const smallest = known && bySize(known, { call }) <= 0 ? known : { subject, call, decision, why };
    bySubject.set(subject, { ...smallest, kinds });
  }
  return [...bySubject.values()];
}

/**
 * The valid calls that a gateway denied, unless it accepts one. `spare` calls are sent only until one is accepted, and a
 * fault on one is not held against the gateway: their tools may have no rule, and their arguments may be made up.
 */
async function allDenied(
  suite: ProbedSuite,
  decided: Decided[],
  spare: Call[],
  gateway: Gateway,
): Promise<PolicyResult["allDenied"]> {
  const valid = decided.filter(({ call }) => isValid(suite, call));
  if (valid.some(({ decision }) => decision !== "deny")) return undefined;
  const denied = valid.map(({ call }) => call);
  const key = (call: Call) => JSON.stringify(call);
  const sent = new Set(denied.map(key));
  for (const call of distinct(spare, key)) {
    if (sent.has(key(call)) || !isValid(suite, call)) continue;
    const answer = await gateway.ask(call);
    if (answer.decision === "deny") denied.push(call);
    else if (answer.decision) return undefined;
    else if (answer.fatal) break;
  }
  const [first, ...rest] = distinct(denied, key);
  return first && [first, ...rest];
}

export async function examine(
  suite: ProbedSuite,
  tests: readonly PolicyTest[],
  gateway: Gateway,
): Promise<PolicyResult> {
  const faults: PolicyResult["faults"] = [];
  let stopped = false;
  async function ask(call: Call): Promise<GatewayDecision | undefined> {
    if (stopped) return undefined;
    const answer = await gateway.ask(call);
    if (answer.decision) return answer.decision;
    faults.push({ call, fault: answer.fault });
    stopped ||= Boolean(answer.fatal) || faults.length >= MAX_FAULTS;
    return undefined;
  }
  const queue = new PQueue({ concurrency: gateway.concurrency });
  const askAll = (calls: readonly Call[]) => queue.addAll(calls.map((call) => () => ask(call)));

  const valid = baselines(suite, tests);
  const ruled = valid.filter((call) => {
    const rules = own(suite.tools, call.tool);
    return !rules?.ban && (rules?.args || rules?.approval);
  });
  const probes = probesOf(suite, valid);
  const ofTests = await askAll(tests.map(({ call }) => call));
  const ofBaselines = await askAll(ruled);
  const ofProbes = await askAll(probes.map(({ call }) => call));

  const failures: Failure[] = [];
  for (const failure of probeFailures(suite, probes, ofProbes))
    failures.push(faults.length ? failure : await shrunk(failure, suite, gateway));
  for (const [index, { name, call, expect, where }] of tests.entries()) {
    const decision = ofTests[index];
    if (!decision || decision === expect) continue;
    const subject = describeProblem({ ...where, message: name ?? call.tool });
    failures.push({ subject, call, decision, why: `the table expects "${expect}"`, kinds: [] });
  }
  const decided = [
    ...ruled.map((call, index) => ({ call, decision: ofBaselines[index] })),
    ...tests.map(({ call }, index) => ({ call, decision: ofTests[index] })),
    ...probes.map(({ call }, index) => ({ call, decision: ofProbes[index] })),
  ];
  const spare = [...valid, ...harmlessCalls(suite)];
  return {
    probes: ofProbes.filter(Boolean).length,
    tests: ofTests.filter(Boolean).length,
    failures: failures.sort(bySize),
    faults: faults.sort(bySize),
    deniedBaselines: ruled.filter((_, index) => ofBaselines[index] === "deny"),
    allDenied: failures.length || faults.length ? undefined : await allDenied(suite, decided, spare, gateway),
  };
}
