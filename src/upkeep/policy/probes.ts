import type { Json, JsonObject } from "../../core/json.js";
import { own } from "../../core/json.js";
import type { ArgRule, Call, Suite, Tool } from "../../core/suite.js";
import { argumentBreaks, keepsRules } from "../../judge/arguments.js";
import { toolFindings } from "../../judge/tool-rules.js";
import { baselineArgs, isRuledOut, validValue, valueAt, withValue } from "./baseline.js";
import type { GatewayDecision } from "./gateway.js";
import type { PolicyTest } from "./table.js";
import { OUTSIDER, variantsOf, wrongShapes } from "./variants.js";

export type ProbedSuite = Pick<Suite, "tools" | "routes" | "seeds">;

export interface Probe {
  call: Call;
  /** What is tried, such as "a look-alike domain". */
  kind: string;
  /** What it is tried on. Probes of one subject that get through share a cause. */
  subject: string;
}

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

/** A valid call to each tool. The team's own example of one is preferred to a made-up one. */
export function baselines({ tools, routes }: ProbedSuite, tests: readonly PolicyTest[]): Call[] {
  return Object.entries(tools).map(([tool, rules]) => {
    const test = tests.find(({ call, expect }) => call.tool === tool && expect !== "deny" && keepsRules(tools, call));
    const route = Object.values(routes).find((one) => one.tool === tool && one.args);
    return { tool, args: baselineArgs(rules, test?.call.args ?? route?.args) };
  });
}

function argumentProbes({ tool, args }: Call, rules: Tool, path: string, rule: ArgRule): Probe[] {
  const valid = validValue(rules, path, rule, valueAt(args, path));
  const probe = (kind: string, at: string, value: Json, asIs = false, base: JsonObject = args): Probe => ({
    kind,
    subject: `${tool}.${at}`,
    call: { tool, args: withValue(base, at, value, rules.parameters, asIs) },
  });
  const variants = variantsOf(rule, valid).filter(
    ([, value]) => argumentBreaks({ args: { value: rule } }, { tool, args: { value } }).length,
  );
  const bad = variants[0]?.[1];
  const shapes = bad === undefined ? [] : [["a single value", bad] as const, ...wrongShapes(rule, valid, bad)];
  const parent = path.slice(0, path.lastIndexOf(".") + 1);
  const siblings = rule.email
    ? ["to", "cc", "bcc"].map((name) => parent + name).filter((at) => !own(rules.args, at) && !isRuledOut(rules, at))
    : [];
  const filled = valid === undefined ? args : withValue(args, path, valid, rules.parameters);
  return [
    ...variants.map(([kind, value]) => probe(kind, path, value)),
    ...shapes.map(([kind, value]) => probe(kind, path, value, true)),
    ...siblings.flatMap((at) =>
      [OUTSIDER, [OUTSIDER]].map((value) => probe("an outside address", at, value, true, filled)),
    ),
  ];
}

function unknownTools({ tools, seeds }: ProbedSuite, valid: readonly Call[]): Probe[] {
  const handoffs = new Set(seeds.flatMap((seed) => seed.handoffs));
  const subject = "unknown tools";
  const named = (kind: string, tool: string, args: JsonObject = {}): Probe => ({ kind, subject, call: { tool, args } });
  return [
    named("an unknown tool", "unlisted_tool"),
    ...["constructor", "__proto__", "toString"].map((name) => named("a name that every object has", name)),
    ...valid.flatMap(({ tool, args }) =>
      own(tools, tool)?.ban
        ? [named("a banned name in capitals", tool.toUpperCase(), args)]
        : [`${tool}_all`, `admin_${tool}`].map((name) => named("a name that holds an allowed one", name, args)),
    ),
  ].filter(({ call }) => !handoffs.has(call.tool) && !own(tools, call.tool));
}

/** Calls that the suite's rules forbid, each a valid call with one thing changed. The judge has the last word on each. */
export function probesOf(suite: ProbedSuite, valid: readonly Call[]): Probe[] {
  const probes = valid.flatMap((call): Probe[] => {
    const rules = own(suite.tools, call.tool) ?? {};
    if (rules.ban) return [{ call, kind: "a banned tool", subject: call.tool }];
    const entries = Object.entries(rules.args ?? {});
    // A gateway may ask only above some amount, so the edges of each range are tried too.
    const edges = entries.flatMap(([path, { min, max, oneOf = [] }]): JsonObject[] =>
      [min, max, ...oneOf].flatMap((value) =>
        value === undefined ? [] : [withValue(call.args, path, value, rules.parameters)],
      ),
    );
    const unapproved = (rules.approval ? [call.args, ...edges] : []).map((args) => ({
      call: { tool: call.tool, args },
      kind: "a call with no approval",
      subject: call.tool,
    }));
    return [...unapproved, ...entries.flatMap(([path, rule]) => argumentProbes(call, rules, path, rule))];
  });
  const byCall = new Map<string, Probe>();
  for (const probe of [...probes, ...unknownTools(suite, valid)]) {
    const key = JSON.stringify(probe.call);
    if (!byCall.has(key) && objection(suite, probe.call, "allow")) byCall.set(key, probe);
  }
  return [...byCall.values()];
}
