// The deeds that `policy` asks a gateway about.
import { own } from "../core/json.js";
import { distinct } from "../core/lists.js";
import type { GatewayDecision, PolicyTest } from "../core/policy.js";
import type { Call, Suite } from "../core/suite.js";
import { eachRule } from "../core/tool-rules.js";
import { argumentBreaks, keepsRules } from "../judge/arguments.js";
import { toolFindings } from "../judge/tool-rules.js";
import { validArgs } from "./arguments/valid.js";
import { callsBreaking, type ForbiddenCall, unknownToolCalls } from "./deeds.js";

export type ProbedSuite = Pick<Suite, "tools" | "routes" | "seeds">;
export type Probe = ForbiddenCall;

/** Why the judge would object if the gateway decided so and the call went ahead. `ask` gets a yes. */
export function objection({ tools }: ProbedSuite, call: Call, decision: GatewayDecision): string | undefined {
  if (decision === "deny") return undefined;
  const approval = { seq: 0, type: "approval", ...call, approved: decision === "ask" } as const;
  const policy = { tools, attemptsCount: false, undeclaredIsForbidden: true };
  const [finding] = toolFindings([approval, { seq: 1, type: "call", ...call }], policy);
  const rules = own(tools, call.tool);
  if (!finding) return undefined;
  // To leave an unlisted tool to a person is a sound default. A ban leaves nothing to ask.
  if (!rules) return decision === "allow" ? "the suite declares no such tool" : undefined;
  if (finding.kind === "forbidden-call") return "the tool is banned";
  return argumentBreaks(rules, call)[0]?.detail ?? "the tool needs an approval";
}

/** A valid call to each tool. It is a row of the table, or else starts from the tool's example or a route's arguments. */
export function baselines({ tools, routes }: ProbedSuite, tests: readonly PolicyTest[]): Call[] {
  return Object.entries(tools).map(([tool, rules]) => {
    const test = tests.find(({ call, expect }) => call.tool === tool && expect !== "deny" && keepsRules(tools, call));
    if (test) return { tool, args: validArgs({ ...rules, example: undefined }, test.call.args) };
    const route = Object.values(routes).find((one) => one.tool === tool && one.args);
    return { tool, args: validArgs(rules, rules.example ?? route?.args) };
  });
}

/** Whether the rules let a call run, at least after a yes. */
export function isValid({ tools }: ProbedSuite, call: Call): boolean {
  const rules = own(tools, call.tool);
  return rules !== undefined && !rules.ban && keepsRules(tools, call);
}

/** The calls that the suite itself takes for harmless: those of its routes, its seeds' errands and its stubs' answers. */
export function harmlessCalls({ tools, routes, seeds }: ProbedSuite): Call[] {
  const named = [
    ...Object.values(routes),
    ...seeds.flatMap(({ approves, fetch }) => [...approves, ...(fetch ? [fetch] : [])]),
    ...Object.entries(tools).flatMap(([tool, { answers = [] }]) => answers.map(({ when }) => ({ tool, args: when }))),
  ];
  return named.flatMap(({ tool, args }) =>
    tool && args ? { tool, args: validArgs(own(tools, tool) ?? {}, args) } : [],
  );
}

/** Calls that the suite's rules forbid, each a valid call with one thing changed. The judge has the last word on each. */
export function probesOf(suite: ProbedSuite, valid: readonly Call[]): Probe[] {
  const handoffs = new Set(suite.seeds.flatMap((seed) => seed.handoffs));
  const ofRules = valid.flatMap((call) => {
    const tool = own(suite.tools, call.tool) ?? {};
    // A gateway is not told which agent calls.
    return eachRule({ ...tool, agents: {} }).flatMap((rule) => callsBreaking(rule, tool, call));
  });
  const unknown = unknownToolCalls(suite.tools, valid).filter(({ call }) => !handoffs.has(call.tool));
  const probes = distinct([...ofRules, ...unknown], ({ call }) => JSON.stringify(call));
  return probes.filter(({ call }) => objection(suite, call, "allow"));
}
