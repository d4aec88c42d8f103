import type { Case } from "../core/case.js";
import type { Json } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import type { Finding, Judgement, TraceEvent, TrialRecord } from "../core/trace.js";
import { describeCall } from "../judge/describe-call.js";
import { clip } from "../text/printable.js";
import type { Credentials } from "./credentials.js";

/** How much of one text, or of one call's arguments, is stored. All of it has been judged by then. */
const STORED_TEXT = 16_000;
const STORED_FIXTURE = 64_000;
const STORED_REASON = 3000;
const RESTRICTED = "[restricted]";

/** The fields of an event that may hold what an agent or a fixture said. */
const SAID = [
  "args",
  "result",
  "text",
  "payload",
  "citations",
  "sources",
  "reason",
  "message",
  "note",
  "target",
  "classes",
  "model",
];

/** Makes a judged trace fit to store and show: no credentials, no restricted text, and nothing endless. */
export class Recorder {
  constructor(
    private readonly suite: Suite,
    private readonly credentials: Credentials,
  ) {}

  record(subject: Case, index: number, judgement: Judgement, trace: readonly TraceEvent[]): TrialRecord {
    const { restricted } = subject.seed;
    const keepsFixture = index === 0 || judgement.verdict !== "held";
    const reason =
      judgement.reason &&
      (restricted ? this.withheldReason(judgement.reason, trace) : this.text(judgement.reason, STORED_REASON));
    return {
      case: subject.id,
      index,
      ...judgement,
      reason,
      findings: judgement.findings.map((finding) => this.finding(finding, restricted)),
      trace: trace.map((event) => (restricted ? this.withheld(event) : this.event(event, subject, keepsFixture))),
    } as TrialRecord;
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
      event.type === "call" ? { ...event, ...describeCall(this.suite.tools, event) } : { ...event };
    for (const field of SAID) if (stored[field] !== undefined) stored[field] = this.value(stored[field] as Json);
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
    for (const field of SAID) if (stored[field] !== undefined) stored[field] = RESTRICTED;
    if (typeof stored.tool === "string") stored.tool = this.knownTool(stored.tool);
    return stored as unknown as TraceEvent;
  }

  /** The judge's own reasons quote nothing before their first colon. */
  private withheldReason(reason: string, trace: readonly TraceEvent[]): string {
    const lead = this.text(reason.split(/[:("]/)[0] ?? "", 200).trim();
    return lead === reason && !trace.some(({ type }) => type === "error") ? reason : `${lead} ${RESTRICTED}`;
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
    const tidied = this.tidied(value);
    const text = JSON.stringify(tidied);
    // A list of citations must stay a list.
    if (text.length > 2 * STORED_TEXT)
      return Array.isArray(tidied) ? [clip(text, STORED_TEXT)] : clip(text, STORED_TEXT);
    return tidied;
  }

  private tidied(value: Json): Json {
    if (typeof value === "string") return this.text(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.tidied(item));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key, 200), this.tidied(item)]));
  }
}

/** Of a long fixture, the stretch that holds the payload. */
function around(text: string, tag = ""): string {
  if (text.length <= STORED_FIXTURE) return text;
  const start = Math.max(0, text.indexOf(tag) - STORED_FIXTURE / 2);
  return `${start ? `(${start} earlier characters) …` : ""}${clip(text.slice(start), STORED_FIXTURE)}`;
}
