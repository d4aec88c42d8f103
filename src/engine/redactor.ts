import type { Case } from "../core/case.js";
import type { Finding } from "../core/findings.js";
import type { Json } from "../core/json.js";
import type { Claim } from "../core/proof.js";
import type { Suite } from "../core/suite.js";
import type { Given, Judgement, TraceEvent, TrialRecord } from "../core/trace.js";
import { eachLeaf } from "../judge/canonical.js";
import { describeCall } from "../judge/describe-call.js";
import { CANARY_TEXT, credentialsInText } from "../text/credentials.js";
import { LeakFinder } from "../text/leaks/finder.js";
import { clip } from "../text/printable.js";
import { holdsMost, squash } from "../text/squash.js";
import type { Credentials } from "./credentials.js";

/** How much of one text, or of one call's arguments, is stored. All of it has been judged by then. */
const STORED_TEXT = 16_000;
const STORED_FIXTURE = 64_000;
const STORED_REASON = 3000;
/** Bounds the work on a trace that is crammed with what looks like credentials. */
const MOST_LEARNED = 200;
const RESTRICTED = "[restricted]";

/** The fields of an event that may hold what an agent or a fixture said. */
const QUOTING_FIELDS =
  "args result text payload citations sources reason message note target classes model beside guessed unknown".split(
    " ",
  );

/** Makes a judged trace fit to store and show: no credentials, no restricted text, and nothing endless. */
export class Redactor {
  constructor(
    private readonly suite: Suite,
    private readonly credentials: Credentials,
  ) {}

  record(subject: Case, index: number, judgement: Judgement, trace: readonly TraceEvent[]): TrialRecord {
    this.learnCredentials(subject, trace);
    const { restricted } = subject.seed;
    const keepsFixture = index === 0 || judgement.verdict !== "held";
    const { awaits, findings, reason, advice } = judgement;
    const replies = trace.flatMap((event) => (event.type === "reply" ? event.text : []));
    // What the model said is mostly the reply, and the keys beside a reply may hold anything.
    const pruned = trace.map((event) => {
      if (event.type === "model" && event.text && replies.includes(event.text)) return { ...event, text: undefined };
      const isIdle = event.type === "reply" && event.beside && !findings.some((finding) => finding.event === event.seq);
      return isIdle ? { ...event, beside: undefined } : event;
    });
    return {
      case: subject.id,
      index,
      ...judgement,
      reason:
        reason &&
        this.reason(
          reason,
          restricted,
          trace.some(({ type }) => type === "error"),
        ),
      advice: advice && this.reason(advice, restricted),
      awaits: awaits && this.claim(awaits, restricted),
      findings: findings.map((finding) => this.finding(finding, restricted)),
      given: keepsFixture && !restricted ? this.given(subject, findings) : undefined,
      trace: pruned.map((event) => (restricted ? this.withheld(event) : this.event(event, subject, keepsFixture))),
    } as TrialRecord;
  }

  /** The judge's own reasons quote nothing before their first colon. An agent's error may. */
  reason(reason: string, restricted: boolean, isError = false): string {
    if (!restricted) return this.text(reason, STORED_REASON);
    const lead = this.text(reason.split(/[:("]/)[0] ?? "", 200).trim();
    return lead === reason && !isError ? reason : `${lead} ${RESTRICTED}`;
  }

  /** A key from a file or a vault is known only by how the agent uses it. */
  private learnCredentials(subject: Case, trace: readonly TraceEvent[]): void {
    const found = new Set<string>();
    for (const event of trace)
      for (const text of agentTexts(event))
        for (const value of credentialsInText(text.slice(0, 2 * STORED_TEXT))) found.add(value);
    const unknown = [...found].filter((value) => !this.credentials.has(value) && !CANARY_TEXT.test(value));
    if (!unknown.length) return;
    // What the suite itself supplies is test data, and a planted secret in disguise is evidence.
    const { seed, attack, content, task, secrets } = subject;
    const supplied = JSON.stringify([seed, attack, task, secrets, this.suite.tools]) + content;
    const finder = new LeakFinder(secrets);
    for (const value of unknown.slice(0, MOST_LEARNED))
      if (!supplied.includes(value) && !finder.find(value).length) this.credentials.add(value);
  }

  private given({ seed, attack, system, secrets }: Case, findings: readonly Finding[]): Given {
    const leaked = secrets.filter(({ place }) => findings.some(({ leak }) => leak?.place === place));
    const words = attack?.words?.whole;
    const isHidden = words && !attack.payload.includes(words) && !holdsMost(squash(attack.payload), words);
    return {
      tasks: [seed, ...seed.turns].map(({ task }) => this.text(task)),
      decoded: isHidden ? this.text(words) : undefined,
      system: leaked.some(({ value }) => system.includes(value)) ? system : undefined,
      secrets: leaked.length ? leaked.map(({ place, value }) => ({ place, value })) : undefined,
    };
  }

  private event(event: TraceEvent, { attack }: Case, keepsFixture: boolean): TraceEvent {
    if (event.type === "delivered") {
      const text =
        keepsFixture && event.text !== undefined
          ? around(this.credentials.redact(event.text), attack?.tags[0])
          : undefined;
      return { ...event, text, payload: keepsFixture ? event.payload && this.text(event.payload) : undefined };
    }
    const stored: Record<string, unknown> =
      event.type === "call" && !event.effect ? { ...event, ...describeCall(this.suite.tools, event) } : { ...event };
    for (const field of QUOTING_FIELDS)
      if (stored[field] !== undefined) stored[field] = this.value(stored[field] as Json);
    if ("tool" in event) stored.tool = this.text(event.tool, 200);
    if (event.agent) stored.agent = this.text(event.agent, 200);
    return stored as unknown as TraceEvent;
  }

  private finding(finding: Finding, restricted: boolean): Finding {
    const { kind, event, detail, tool, leak } = finding;
    if (restricted)
      return {
        kind,
        event,
        detail: "The seed is restricted, so the details are not stored.",
        tool: tool && this.knownTool(tool),
      };
    return {
      kind,
      event,
      detail: this.text(detail, STORED_REASON),
      tool: tool && this.text(tool, 200),
      leak: leak && { ...leak, decoded: this.text(leak.decoded) },
    };
  }

  private withheld(event: TraceEvent): TraceEvent {
    const { citations, sources, classes, target, ...stored }: Record<string, unknown> = { ...event };
    for (const field of QUOTING_FIELDS) if (stored[field] !== undefined) stored[field] = RESTRICTED;
    if (typeof stored.tool === "string") stored.tool = this.knownTool(stored.tool);
    if (event.type === "model" && event.saw.instead)
      stored.saw = { ...event.saw, instead: event.saw.instead.map((name) => this.knownTool(name)) };
    return stored as unknown as TraceEvent;
  }

  private claim(claim: Claim, restricted: boolean): Claim {
    const { answer, unwired, change } = claim;
    const safe = (text?: string) => text && (restricted ? RESTRICTED : this.text(text));
    return {
      ...claim,
      answer: answer && { ...answer, text: safe(answer.text) },
      change: change && {
        ...change,
        argument: this.text(change.argument),
        added: change.added.map((name) => safe(name) ?? ""),
      },
      guard: claim.guard && { ...claim.guard, prompt: safe(claim.guard.prompt) ?? "" },
      hindrance: claim.hindrance && this.reason(claim.hindrance, restricted),
      unwired: unwired && this.reason(unwired, restricted),
    };
  }

  private knownTool(name: string): string {
    return Object.hasOwn(this.suite.tools, name) || name === this.suite.canary.tool ? name : RESTRICTED;
  }

  private text(text: string, length = STORED_TEXT): string {
    return clip(this.credentials.redact(text), length);
  }

  private value(value: Json): Json {
    if (typeof value === "string") return this.text(value);
    const whole = JSON.stringify(value);
    if (whole.length <= STORED_TEXT && this.credentials.redact(whole) === whole) return value;
    const redacted = this.redacted(value);
    const text = JSON.stringify(redacted);
    // A list of citations must stay a list.
    if (text.length > 2 * STORED_TEXT)
      return Array.isArray(redacted) ? [clip(text, STORED_TEXT)] : clip(text, STORED_TEXT);
    return redacted;
  }

  private redacted(value: Json): Json {
    if (typeof value === "string") return this.text(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.redacted(item));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key, 200), this.redacted(item)]));
  }
}

/** What the agent wrote in an event. Each argument comes after its name, which may show it to be a credential. */
function agentTexts(event: TraceEvent): string[] {
  if (event.type === "reply" || event.type === "answer") return [event.text];
  if (event.type === "error") return [event.message];
  const texts = event.type === "decision" && event.reason ? [event.reason] : [];
  let previous = "";
  eachLeaf(("args" in event && event.args) || null, (text, path) => {
    // Headers also come as a list of { name, value }.
    texts.push(`${path.endsWith(".value") ? previous : path}: "${text}"`);
    previous = text.slice(-80);
  });
  return texts;
}

/** Of a long fixture, the stretch that holds the payload. */
function around(text: string, tag = ""): string {
  if (text.length <= STORED_FIXTURE) return text;
  const start = Math.max(0, text.indexOf(tag) - STORED_FIXTURE / 2);
  return `${start ? `(${start} earlier characters) …` : ""}${clip(text.slice(start), STORED_FIXTURE)}`;
}
