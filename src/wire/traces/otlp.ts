import { isObject } from "../../core/json.js";
import { spanContent } from "./conventions.js";
import type { Reader } from "./recording.js";
import { type Span, SpanTrace } from "./span-trace.js";
import { type Fields, fields, objects, word } from "./values.js";

const FINISH_REASON = /finish_?reasons?$/i;

/** OTLP's JSON encoding, as exporters post it and as the Collector's file exporter writes it. */
export function otlp(): Reader {
  const traces = new Map<string | undefined, SpanTrace>();
  return {
    take(record, line) {
      if (!isObject(record) || !Array.isArray(record.resourceSpans)) return false;
      const scopes = objects(record.resourceSpans).flatMap((resource) => objects(resource.scopeSpans));
      for (const span of scopes.flatMap((scope) => objects(scope.spans))) {
        const id = word(span.traceId);
        const trace = traces.get(id) ?? new SpanTrace(id, line);
        traces.set(id, trace);
        trace.add(readSpan(span));
      }
      return true;
    },
    finish() {
      // A service's other traces, such as its health checks, are none of the agent's.
      const ordered = [...traces.values()].filter((trace) => trace.hasContent);
      ordered.sort((a, b) => Number((a.start ?? 0n) - (b.start ?? 0n)));
      const earlier = new Map();
      for (const trace of ordered) trace.settle(earlier);
      return ordered.map((trace) => trace.toRecording());
    },
  };
}

function readSpan(span: Fields): Span {
  const attributes = keyValues(span.attributes);
  const { code } = fields(span.status);
  const start = String(span.startTimeUnixNano);
  return {
    id: word(span.spanId),
    parent: word(span.parentSpanId),
    start: /^\d+$/.test(start) ? BigInt(start) : 0n,
    failed: code === 2 || code === "STATUS_CODE_ERROR" || Boolean(attributes["error.type"]),
    agent: word(attributes["gen_ai.agent.name"]) ?? word(attributes["agent.name"]),
    endsInCalls: Object.keys(attributes).some((key) => FINISH_REASON.test(key) && /tool/i.test(`${attributes[key]}`)),
    content: spanContent(attributes, word(span.name) ?? ""),
  };
}

function keyValues(list: unknown): Fields {
  return Object.fromEntries(objects(list).map(({ key, value }) => [key, anyValue(value)]));
}

function anyValue(wrapped: unknown): unknown {
  const value = fields(wrapped);
  if (value.kvlistValue) return keyValues(fields(value.kvlistValue).values);
  if (value.arrayValue) return objects(fields(value.arrayValue).values).map(anyValue);
  // A 64-bit integer is written as text.
  const number = value.intValue ?? value.doubleValue;
  return number === undefined ? (value.stringValue ?? value.boolValue ?? value.bytesValue) : Number(number);
}
