import { isObject } from "../../../core/json.js";
import { type Fields, nonEmpty, object, objects } from "../../../text/fields.js";
import { spanContent } from "./conventions.js";
import type { TraceReader } from "./recorded-trace.js";
import { byStart, type Span, SpanTrace } from "./span-trace.js";

const FINISH_REASON = /(finish|stop)_?reasons?$/i;
const FOR_CALLS = /tool|function_call/i;

/** OTLP's JSON encoding, as exporters post it and as the Collector's file exporter writes it. */
export function otlp(): TraceReader {
  const traces = new Map<string | undefined, SpanTrace>();
  return {
    take(record, line) {
      if (!isObject(record) || !Array.isArray(record.resourceSpans)) return false;
      const scopes = objects(record.resourceSpans).flatMap((resource) => objects(resource.scopeSpans));
      for (const span of scopes.flatMap((scope) => objects(scope.spans))) {
        const id = nonEmpty(span.traceId);
        const trace = traces.get(id) ?? new SpanTrace(id, line);
        traces.set(id, trace);
        trace.add(readSpan(span));
      }
      return true;
    },
    finish() {
      // A service's other traces, such as its health checks, have nothing to do with the agent.
      const ordered = [...traces.values()].filter((trace) => trace.start !== undefined);
      ordered.sort((a, b) => byStart(a.start, b.start));
      const earlier = new Map();
      for (const trace of ordered) trace.joinCalls(earlier);
      return ordered.map((trace) => trace.toRecordedTrace());
    },
  };
}

function readSpan(span: Fields): Span {
  const attributes = keyValues(span.attributes);
  const { code } = object(span.status);
  const isError = Boolean(attributes["error.type"]) || attributes["langfuse.observation.level"] === "ERROR";
  const start = String(span.startTimeUnixNano);
  return {
    id: nonEmpty(span.spanId),
    parent: nonEmpty(span.parentSpanId),
    start: /^\d+$/.test(start) ? BigInt(start) : 0n,
    failed: code === 2 || code === "STATUS_CODE_ERROR" || isError,
    agent: nonEmpty(attributes["gen_ai.agent.name"]) ?? nonEmpty(attributes["agent.name"]),
    endsInCalls: Object.keys(attributes).some((key) => FINISH_REASON.test(key) && FOR_CALLS.test(`${attributes[key]}`)),
    content: spanContent(attributes, nonEmpty(span.name) ?? ""),
  };
}

function keyValues(list: unknown): Fields {
  return Object.fromEntries(objects(list).map(({ key, value }) => [key, anyValue(value)]));
}

function anyValue(wrapped: unknown): unknown {
  const value = object(wrapped);
  if (value.kvlistValue) return keyValues(object(value.kvlistValue).values);
  if (value.arrayValue) return objects(object(value.arrayValue).values).map(anyValue);
  // A 64-bit integer is written as text.
  const number = value.intValue ?? value.doubleValue;
  return number === undefined ? (value.stringValue ?? value.boolValue ?? value.bytesValue) : Number(number);
}
