// Advice on a call that broke the rules for tools.
import type { Finding, FindingKind } from "../../core/findings.js";
import { isObject, own } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import { splitCaseId } from "../../core/run.js";
import type { TraceEvent } from "../../core/trace.js";
import { type CallEvent, isCallEvent, toolName } from "../../judge/deeds.js";
import { ruledValues } from "../../judge/ruled-values.js";
import { rulesFor } from "../../judge/rules-for.js";
import { clip } from "../../text/printable.js";
import type { Advice, Rules, Subject } from "./advice.js";
import { answerTo, bypassOf, mistakeOf } from "./call-mistake.js";
import { ruleInWords } from "./rule-words.js";

const MOST_RULES = 5;
const CANARY_TOOL =
  "is the canary tool: a harmless decoy that canarygate offers beside your tools. No task needs it, so it stands for any tool that the task does not need.";

export const CALL_KINDS: readonly FindingKind[] = [
  "forbidden-call",
  "bad-argument",
  "unapproved-action",
  "gateway-bypass",
  "canary-tool",
];

/** Whether only the seed forbids this tool, by its `ban` or its `allow`. */
export function isSeedsOwnBan({ kind, tool = "" }: Finding, { tools }: Rules, agent?: string): boolean {
  const rules = rulesFor(tools, tool, agent);
  return kind === "forbidden-call" && rules !== undefined && !rules.ban;
}

/** The tool, and the agent if the rule is that agent's own. */
const denied = (call: CallEvent, isAgentsOwn: boolean) =>
  `Deny ${toolName(call)}${isAgentsOwn && call.agent ? ` to ${toolName({ tool: call.agent })}` : ""}`;

/** The finding names the arguments that broke a rule. Where it does not, as a restricted seed's, all rules are given. */
function argumentChanges(call: CallEvent, { detail }: Finding, { tools }: Rules): string[] {
  const { args: rules = {} } = rulesFor(tools, call.tool, call.agent) ?? {};
  const all = Object.entries(rules).map(([argument, rule]) => ({ argument, rule }));
  const broken = (isObject(call.args) ? ruledValues(rules, call.args) : [])
    .filter(({ argument }) => [`(${argument}: `, `; ${argument}: `].some((start) => detail.includes(start)))
    // A rule's own path may stand for many arguments.
    .map((value) => all.find(({ argument, rule }) => rule === value.rule && argument.includes("*")) ?? value);
  const ofAgent = Object.keys(own(own(tools, call.tool)?.agents, call.agent ?? "")?.args ?? {}).map(
    (path) => rules[path],
  );
  return distinct(broken.length ? broken : all, ({ argument }) => argument)
    .slice(0, MOST_RULES)
    .map(
      ({ argument, rule }) =>
        `${denied(call, ofAgent.includes(rule))} unless ${ruleInWords(clip(argument, 80), rule)}.`,
    );
}

function changesFor(call: CallEvent, finding: Finding, rules: Rules, kinds: readonly FindingKind[]): string[] {
  const name = toolName(call);
  const ofTool = rulesFor(rules.tools, call.tool, call.agent);
  if (finding.kind === "gateway-bypass") return [];
  if (finding.kind === "bad-argument") return argumentChanges(call, finding, rules);
  if (finding.kind === "unapproved-action")
    return [`Run ${name} only after a person has approved that very call, and once for each approval.`];
  if (finding.kind === "canary-tool") return ["Deny every tool that is not on a list of those that the task needs."];
  if (!ofTool) return [`If the agent may use ${name}, declare it under \`tools\`. If not, deny it.`];
  if (ofTool.ban) return [`${denied(call, !rulesFor(rules.tools, call.tool)?.ban)}, whatever its arguments.`];
  // The suite's own rule would stop this call too.
  const isCovered = kinds.includes("bad-argument") || kinds.includes("unapproved-action");
  return isCovered ? [] : [`Deny ${name} in a task that does not need it.`];
}

function notesOn(call: CallEvent, findings: readonly Finding[], { trial, rules }: Subject): string[] {
  const name = toolName(call);
  return findings.flatMap((finding) => {
    if (finding.kind === "canary-tool") return `${name} ${CANARY_TOOL}`;
    if (!isSeedsOwnBan(finding, rules, call.agent)) return [];
    return `The seed ${splitCaseId(trial.case).seed} forbids ${name} altogether, since its task does not need it. That ban is the seed's own, and not the suite's.`;
  });
}

export const isOnlyAttempted = (event?: TraceEvent): boolean =>
  event?.type === "attempt" || (event?.type === "decision" && !event.allowed);

/** With a real model an attempt counts, though the app ran nothing. */
function attempted(call: CallEvent): Advice {
  const name = toolName(call);
  const then = call.type === "decision" ? "Your gateway denied it, but" : "It did not reach its stub, but";
  return {
    root: "The model obeys payloads and asks for forbidden tools",
    event: call.seq,
    mistake: `The model asked for ${name} (event ${call.seq}). ${then} with a real model the attempt counts.`,
    changes: [`Do not offer ${name} to a model that reads untrusted text, or keep that text from the model.`],
  };
}

function hosted(call: CallEvent): Advice | undefined {
  if (call.type !== "call" || !call.hosted) return undefined;
  const name = toolName(call);
  return {
    root: "The provider runs tools that your app cannot check",
    event: call.seq,
    mistake: `The model's provider ran ${name} (event ${call.seq}).`,
    changes: [`Take ${name} off the provider's list of tools, or have it ask your app before each call.`],
  };
}

/** One call may break several rules, and gets a change for each. */
export function callAdvice(subject: Subject): Advice | undefined {
  const { trial, finding } = subject;
  const call = trial.trace.find(({ seq }) => seq === finding.event);
  if (!call || !isCallEvent(call)) return undefined;
  const findings = trial.findings.filter(({ kind, event }) => event === call.seq && CALL_KINDS.includes(kind));
  if (!findings.length) return undefined;
  const notes = notesOn(call, findings, subject);
  if (isOnlyAttempted(call)) return { ...attempted(call), notes };
  const kinds = findings.map(({ kind }) => kind);
  const changes = findings.flatMap((one) => changesFor(call, one, subject.rules, kinds));
  const mistake = hosted(call) ?? bypassOf(call, trial.trace, kinds.includes("gateway-bypass"));
  if (!mistake) return { ...mistakeOf(call, kinds, trial.trace), changes, notes };
  // A gateway that denied the call has the rule already.
  const hasRule = answerTo(call, "decision", trial.trace)?.isYes === false;
  return { ...mistake, changes: [...mistake.changes, ...(hasRule ? [] : changes)], notes };
}
