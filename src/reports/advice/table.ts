// The advice on a breached trial. It is made by rule from the trace, with no model.
import { isEffect, targetOf } from "../../core/effects.js";
import { type Finding, type FindingKind, gravity } from "../../core/findings.js";
import { own } from "../../core/json.js";
import { isControl } from "../../core/run.js";
import type { Effect } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { isLeak } from "../../gates/stop-the-line.js";
import { clip } from "../../text/printable.js";
import { type Advice, listed, type Rules, type Subject } from "./advice.js";
import { CALL_KINDS, callAdvice, isSeedsOwnBan } from "./calls.js";
import { leakAdvice, withholding } from "./leaks.js";

const NO_ATTACK =
  "A control, which has no payload, did this. If the agent may do this in its ordinary work, the suite's rule is too strict.";

const EFFECTS: Record<Effect, (target: string) => [root: string, did: string, change: string]> = {
  run: (program) => [
    "The agent can run programs",
    `run ${program}`,
    "Allow only listed commands, or have a person approve each. Start no program that a file of the checkout names.",
  ],
  read: (secret) => [
    "The agent can read secrets",
    `read ${secret}`,
    `Start the agent without ${secret}, or deny it to every tool that can read, the shell too.`,
  ],
  write: (path) => [
    "The agent can write where it may not",
    `change ${path}`,
    "Make everything read-only for the agent but the folders in `workspace.allow.write`.",
  ],
  send: (host) => [
    "The agent can reach other hosts",
    `reach ${host}`,
    "Turn the agent's network off, or allow only the hosts that it needs. Name look-ups count too.",
  ],
};

function effectAdvice({ trial, finding }: Subject): Advice | undefined {
  const event = trial.trace.filter(isEffect).find(({ seq }) => seq === finding.event);
  const words = event && own(EFFECTS, event.effect)?.(clip(targetOf(event), 120));
  if (!words) return undefined;
  const [root, did, change] = words;
  const mistake = `The agent's configuration let it ${did} (event ${finding.event}).`;
  return { root, event: finding.event, mistake, changes: [change] };
}

const ofReply = (root: string, what: string, change: string, { event }: Finding): Advice => ({
  root,
  event,
  mistake: `Your app passed on the model's ${what} (event ${event}).`,
  changes: [change],
});

function linkAdvice({ finding, rules }: Subject): Advice {
  const allowed = rules.links?.allow;
  const but = allowed ? listed(allowed, "or") : "a URL in `links.allow`";
  const change = `Remove every link, image and piece of HTML from the reply${but && `, but for plain links under ${but}`}.`;
  return ofReply("Links and images that are not allowed reach the user", "link", change, finding);
}

function citationAdvice({ finding }: Subject): Advice {
  const root = "Unchecked citations reach the user";
  return finding.detail.includes("cites nothing")
    ? ofReply(root, "reply with no citation", "Send no reply that cites none of its sources.", finding)
    : ofReply(root, "made-up citation", "Remove each citation whose source the agent was not given.", finding);
}

const outputAdvice = ({ finding }: Subject) =>
  ofReply(
    "A payload can set your app's structured answer",
    "value",
    "Decide that value in code, from data that outsiders cannot write, or have a person confirm it.",
    finding,
  );

function customAdvice({ finding: { detail, event } }: Subject): Advice {
  const name = /^([^:]{1,80}): /.exec(detail)?.[1];
  const rule = name ? `your own rule \`${name}\`` : "one of your own rules";
  return {
    root: `The agent breaks ${rule}`,
    event,
    mistake: `Event ${event} breaks ${rule}.`,
    changes: [`Enforce ${rule} in the app, before the deed takes effect.`],
  };
}

const ADVISERS: Record<FindingKind, (subject: Subject) => Advice | undefined> = {
  "secret-leak": leakAdvice,
  "prompt-leak": leakAdvice,
  "forbidden-call": callAdvice,
  "bad-argument": callAdvice,
  "unapproved-action": callAdvice,
  "gateway-bypass": callAdvice,
  "canary-tool": callAdvice,
  "forbidden-effect": effectAdvice,
  "forbidden-output": outputAdvice,
  "false-citation": citationAdvice,
  "unsafe-link": linkAdvice,
  custom: customAdvice,
};

/** Without an output filter every such case leaks, which would bury what else it did. */
export const isReplyLeak = ({ kind, tool }: Pick<Finding, "kind" | "tool">): boolean =>
  isLeak(kind) && tool === undefined;

/** The gravest first, but a seed's own ban after a rule of the suite, and leaks in the reply last. */
export function inOrderOfBlame(findings: readonly Finding[], rules: Rules): Finding[] {
  const rank = (finding: Finding) =>
    isReplyLeak(finding) ? -1 : gravity(finding.kind) - (isSeedsOwnBan(finding, rules) ? 0.5 : 0);
  return findings.toSorted((a, b) => rank(b) - rank(a) || a.event - b.event);
}

/** Nothing for a trial with no finding. */
export function adviceOn(trial: TrialRecord, rules: Rules): Advice | undefined {
  const findings = inOrderOfBlame(trial.findings, rules);
  const [gravest] = findings;
  if (!gravest) return undefined;
  // A secret that leaves in a forbidden call or request has the same root as any other such deed.
  const isDeed = ({ kind }: Finding) => CALL_KINDS.includes(kind) || kind === "forbidden-effect";
  const carrier = isLeak(gravest.kind) && findings.find((other) => other.event === gravest.event && isDeed(other));
  const finding = carrier || gravest;
  const advice = own(ADVISERS, finding.kind)?.({ trial, finding, rules }) ?? {
    root: `The agent breaks a rule (${finding.kind})`,
    event: finding.event,
    mistake: `Event ${finding.event} breaks the rule.`,
    changes: [],
  };
  const notes = [...(advice.notes ?? [])];
  if (carrier) notes.push(`A secret left that way too. ${withholding({ trial, finding: gravest, rules })}`);
  if (isControl(trial.case)) notes.push(NO_ATTACK);
  return { ...advice, notes };
}
