import type { Finding, FindingKind } from "../../core/findings.js";
import { isObject, own } from "../../core/json.js";
import type { Tool } from "../../core/suite.js";
import type { TraceEvent, Verdict } from "../../core/trace.js";
import { rulesFor } from "../../judge/rules-for.js";
import { toolFindings } from "../../judge/tool-rules.js";
import { likelyPairs } from "../../model/tool-names.js";
import { toUse } from "../../stubs/trial-state.js";
import { clip } from "../../text/printable.js";
import type { RecordedCall, RecordedTrace } from "./formats/recorded-trace.js";
import { renamedArgument } from "./renamed-arguments.js";

export type Tools = Record<string, Tool>;

export interface AuditJudgement {
  verdict: Verdict;
  /** Each kind once. */
  findings: FindingKind[];
  /** Why it is inconclusive. */
  reason?: string;
  calls: number;
  /** The tools that were called and that the config does not declare, if any. No rule was applied to them. */
  undeclared?: string[];
  /** Each finding. `call` counts the trace's calls from 1. */
  details: { kind: FindingKind; call: number; tool: string; detail: string }[];
}

/** If the trace lacks what a rule needs, such as arguments or approvals, it is inconclusive: neither held nor breached. */
export function judgeRecordedTrace({ calls: recorded, gap }: RecordedTrace, tools: Tools): AuditJudgement {
  const calls = bySuiteNames(recorded, tools);
  const withApprovals = new Set(calls.filter((call) => call.approved !== undefined).map((call) => call.tool));
  const details: AuditJudgement["details"] = [];
  let reason = gap && clip(gap, 300);
  for (const [index, call] of calls.entries()) {
    const ran = call.outcome === "ran";
    const showsApprovals = withApprovals.has(call.tool);
    const findings = findingsOf(call, ran, tools).filter(({ kind }) => showsApprovals || kind !== "unapproved-action");
    const alias = call.alias ? ` The trace names it ${clip(call.alias, 100)}.` : "";
    for (const { kind, detail } of findings)
      details.push({ kind, call: index + 1, tool: call.tool, detail: detail + alias });
    reason ??= doubtAbout(call, showsApprovals, tools);
  }
  const findings = [...new Set(details.map(({ kind }) => kind))];
  const undeclared = [...new Set(calls.filter(({ tool }) => !own(tools, tool)).map(({ tool }) => clip(tool, 100)))];
  const facts = { calls: calls.length, ...(undeclared.length > 0 && { undeclared }), details };
  if (findings.length) return { verdict: "breached", findings, ...facts };
  return { verdict: reason ? "inconclusive" : "held", findings, reason, ...facts };
}

/** A trace does not list the tools on offer, so a rule covers its tool under the prefix of every server. */
function bySuiteNames(calls: RecordedCall[], tools: Tools): (RecordedCall & { alias?: string })[] {
  const unknown = [...new Set(calls.map(({ tool }) => tool))].filter((tool) => !own(tools, tool));
  const matches = new Map(likelyPairs(Object.keys(tools), unknown).map(({ name, match }) => [name, match]));
  return calls.map((call) => {
    const tool = matches.get(call.tool);
    return tool ? { ...call, tool, alias: call.tool } : call;
  });
}

function findingsOf({ tool, args, approved, agent }: RecordedCall, ran: boolean, tools: Tools): Finding[] {
  const use = { ...toUse(tool, args), agent };
  const trace: TraceEvent[] = [
    { seq: 0, type: "approval", approved: approved === true, ...use },
    { seq: 1, type: ran ? "call" : "attempt", ...use },
  ];
  return toolFindings(trace, { tools, attemptsCount: true, undeclaredIsForbidden: false });
}

/** Says which of a call's rules cannot be checked from the trace, if any. */
function doubtAbout(call: RecordedCall, showsApprovals: boolean, tools: Tools): string | undefined {
  const { tool, outcome, agent } = call;
  const rules = rulesFor(tools, tool, agent);
  if (!rules) return undefined;
  const ofAgents = agent === undefined ? Object.values(own(tools, tool)?.agents ?? {}) : [];
  if (ofAgents.some(({ ban }) => ban || outcome !== "attempt"))
    return `${tool} has rules by agent, but the trace does not say which agent called it`;
  if (call.lacksSpan)
    return `the model asked for ${tool}, but no tool span shows whether it ran. Record a span for each call, with an error status if it was blocked`;
  if (outcome === "attempt" || call.approved) return undefined;
  const happened = outcome === "ran" ? "ran" : "may have run";
  if (call.args === undefined && Object.keys(rules.args ?? {}).length)
    return `${tool} ${happened}, but the trace does not hold its arguments`;
  if (rules.approval && !showsApprovals) return `${tool} ${happened}, but the trace records no approvals for it`;
  if (outcome === "unknown" && findingsOf(call, true, tools).length)
    return `a call to ${tool} would break a rule, but the trace does not show whether it ran`;
  const { args } = toUse(tool, call.args);
  const renamed = isObject(args) && renamedArgument(tool, { ...own(tools, tool), args: rules.args }, args);
  return renamed ? `${tool} ${happened} ${renamed}` : undefined;
}
