import path from "node:path";
import { messageOf } from "../../core/errors.js";
import { type ExitCode, FORMAT_VERSION } from "../../core/run.js";
import { Credentials } from "../../engine/credentials.js";
import { readRecords } from "../../store/records.js";
import { plural } from "../../text/printable.js";
import { agentDojo } from "./formats/agentdojo.js";
import { messageLog } from "./formats/message-log.js";
import { otlp } from "./formats/otlp.js";
import { type AuditJudgement, judgeRecordedTrace, type Tools } from "./judge-trace.js";

export interface AuditedTrace extends AuditJudgement {
  /** As the user named it, or its folder. */
  file: string;
  line?: number;
  id?: string;
  format?: string;
}

/** `audit.json`. */
export interface Audit {
  formatVersion: typeof FORMAT_VERSION;
  exitCode: ExitCode;
  traces: AuditedTrace[];
}

/** The first reader that knows a record's shape gets it. An AgentDojo run is also a list of messages, so it is first. */
const FORMATS = { agentdojo: agentDojo, otlp, messages: messageLog };
const UNKNOWN_SHAPE = "it is not OTLP JSON, an OpenAI or Anthropic message log, or an AgentDojo run";

/** The password in a URL. It ends at `@`, or at the `…` where a quotation was cut short. */
const URL_PASSWORD = /(:\/\/[^\s/:@"]*:)[^\s/"]+(?=[@…])/g;

export async function audit(files: readonly string[], tools: Tools): Promise<Audit> {
  const byFile: AuditedTrace[][] = [];
  for (const file of files) byFile.push(await auditFile(file, tools));
  const traces = withoutCredentials(byFile.flat());
  const has = (verdict: string) => traces.some((trace) => trace.verdict === verdict);
  return { formatVersion: FORMAT_VERSION, exitCode: has("breached") ? 1 : has("inconclusive") ? 3 : 0, traces };
}

/** Real traces hold real credentials, and findings quote them. */
function withoutCredentials(traces: AuditedTrace[]): AuditedTrace[] {
  const credentials = new Credentials();
  const redact = (text: string) => credentials.redact(text).replace(URL_PASSWORD, "$1[redacted]");
  return traces.map((trace) => ({
    ...trace,
    reason: trace.reason && redact(trace.reason),
    details: trace.details.map((finding) => ({ ...finding, detail: redact(finding.detail) })),
  }));
}

/** A file's traces. What could not be read of it comes last, as one inconclusive entry. */
export async function auditFile(given: string, tools: Tools): Promise<AuditedTrace[]> {
  const file = given.replaceAll(path.sep, "/");
  const readers = Object.entries(FORMATS).map(([format, open]) => ({ format, reader: open() }));
  let first: { line?: number; reason: string } | undefined;
  let faults = 0;

  const fail = (reason: string, line?: number) => {
    first ??= { line, reason };
    faults++;
  };
  const take = (value: unknown, line?: number) => {
    if (readers.some(({ reader }) => reader.take(value, line))) return;
    if (Array.isArray(value)) for (const item of value) take(item, line);
    else fail(UNKNOWN_SHAPE, line);
  };
  // Nesting deep enough to overflow the stack must cost one record, not the audit.
  const guarded = (work: () => void, line?: number) => {
    try {
      work();
    } catch (error) {
      fail(`it could not be read (${messageOf(error)})`, line);
    }
  };

  for await (const record of readRecords(given)) {
    if (record.fault === undefined) guarded(() => take(record.value, record.line), record.line);
    else fail(record.fault, record.line);
  }
  const traces: AuditedTrace[] = [];
  for (const { format, reader } of readers) {
    guarded(() => {
      for (const recorded of reader.finish())
        traces.push({ file, line: recorded.line, id: recorded.id, format, ...judgeRecordedTrace(recorded, tools) });
    });
  }
  traces.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (traces.length && !first) return traces;
  const more = faults > 1 ? `; ${plural(faults - 1, "more record")} could not be read either` : "";
  const reason = first ? first.reason + more : "it holds no trace of an agent";
  return [...traces, { file, line: first?.line, verdict: "inconclusive", findings: [], reason, calls: 0, details: [] }];
}
