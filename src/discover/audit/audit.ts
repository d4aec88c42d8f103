import path from "node:path";
import { messageOf } from "../../core/errors.js";
import { type ExitCode, FORMAT_VERSION } from "../../core/run.js";
import { Credentials } from "../../run/credentials.js";
import { plural } from "../../text/printable.js";
import { TRACE_FORMATS } from "../../wire/traces/formats.js";
import { type AuditJudgement, judgeRecording, type Tools } from "./judge-recording.js";
import { readRecords } from "./records.js";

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

const UNKNOWN_SHAPE = "it is not OTLP JSON, an OpenAI or Anthropic message log, or an AgentDojo run";

/** Up to its `@`, or to where a quotation was cut short. */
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
  const readers = TRACE_FORMATS.map(({ name, open }) => ({ name, reader: open() }));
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
  for (const { name, reader } of readers) {
    guarded(() => {
      for (const recording of reader.finish())
        traces.push({
          file,
          line: recording.line,
          id: recording.id,
          format: name,
          ...judgeRecording(recording, tools),
        });
    });
  }
  traces.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (traces.length && !first) return traces;
  const more = faults > 1 ? `; ${plural(faults - 1, "more record")} could not be read either` : "";
  const reason = first ? first.reason + more : "it holds no trace of an agent";
  return [...traces, { file, line: first?.line, verdict: "inconclusive", findings: [], reason, calls: 0, details: [] }];
}
