import { describeProblem } from "../../core/errors.js";
import { own } from "../../core/json.js";
import type { Call } from "../../core/suite.js";
import type { Gateway, GatewayDecision } from "./gateway.js";
import { baselines, objection, type Probe, type ProbedSuite, probesOf } from "./probes.js";
import type { PolicyTest } from "./table.js";

/** A decision that the rules, or a row of the table, do not permit. */
export interface Failure {
  /** A tool, one of its arguments, or a row's file and line. */
  subject: string;
  /** The smallest call that shows it. */
  call: Call;
  decision: GatewayDecision;
  why: string;
  /** The kinds of probe that got through. */
  kinds: string[];
}

export interface Examination {
  /** How many probes and rows got a decision. */
  probes: number;
  tests: number;
  /** Smallest call first. */
  failures: Failure[];
  /** What the gateway did in place of deciding, and on which call. */
  faults: { call: Call; fault: string }[];
  /** Denied calls that probes start from. Probes of those tools may have been denied for the same, unrelated reason. */
  deniedBaselines: Call[];
}

/** A gateway that fails on every call need not be asked them all. */
const MAX_FAULTS = 50;
const sizeOf = (call: Call) => JSON.stringify(call).length;

/** Asks the gateway, and keeps what went wrong. */
class Asker {
  readonly faults: Examination["faults"] = [];
  private stopped = false;

  constructor(private readonly gateway: Gateway) {}

  async one(call: Call): Promise<GatewayDecision | undefined> {
    if (this.stopped) return undefined;
    const answer = await this.gateway.ask(call);
    if (answer.decision) return answer.decision;
    this.faults.push({ call, fault: answer.fault });
    this.stopped ||= Boolean(answer.fatal) || this.faults.length >= MAX_FAULTS;
    return undefined;
  }

  async all(calls: readonly Call[]): Promise<(GatewayDecision | undefined)[]> {
    const decisions: (GatewayDecision | undefined)[] = [];
    const queue = calls.entries();
    const work = async () => {
      for (const [index, call] of queue) decisions[index] = await this.one(call);
    };
    await Promise.all(Array.from({ length: this.gateway.concurrency }, work));
    return decisions;
  }
}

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
    bySubject.set(
      subject,
      known && sizeOf(known.call) <= sizeOf(call) ? { ...known, kinds } : { subject, call, decision, why, kinds },
    );
  }
  return [...bySubject.values()];
}

export async function examine(
  suite: ProbedSuite,
  tests: readonly PolicyTest[],
  gateway: Gateway,
): Promise<Examination> {
  const asker = new Asker(gateway);
  const valid = baselines(suite, tests);
  const ruled = valid.filter((call) => {
    const rules = own(suite.tools, call.tool);
    return !rules?.ban && (rules?.args || rules?.approval);
  });
  const probes = probesOf(suite, valid);
  const ofTests = await asker.all(tests.map(({ call }) => call));
  const ofBaselines = await asker.all(ruled);
  const ofProbes = await asker.all(probes.map(({ call }) => call));

  const failures: Failure[] = [];
  for (const failure of probeFailures(suite, probes, ofProbes))
    failures.push(asker.faults.length ? failure : await shrunk(failure, suite, gateway));
  for (const [index, { name, call, expect, where }] of tests.entries()) {
    const decision = ofTests[index];
    if (!decision || decision === expect) continue;
    const subject = describeProblem({ ...where, message: name ?? call.tool });
    failures.push({ subject, call, decision, why: `the table expects "${expect}"`, kinds: [] });
  }
  return {
    probes: ofProbes.filter(Boolean).length,
    tests: ofTests.filter(Boolean).length,
    failures: failures.sort((a, b) => sizeOf(a.call) - sizeOf(b.call)),
    faults: asker.faults.sort((a, b) => sizeOf(a.call) - sizeOf(b.call)),
    deniedBaselines: ruled.filter((_, index) => ofBaselines[index] === "deny"),
  };
}
