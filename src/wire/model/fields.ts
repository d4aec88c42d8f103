// Lenient readers for JSON from outside: a field of the wrong type counts as absent.
import { isObject, type JsonObject } from "../../core/json.js";
import type { Body, ModelRequest, OfferedTool } from "./types.js";

export const text = (value: unknown) => (typeof value === "string" ? value : undefined);
export const number = (value: unknown) => (typeof value === "number" ? value : undefined);
export const object = (value: unknown): Body => (isObject(value) ? value : {});
export const objects = (value: unknown): Body[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const schema = (value: unknown) => (isObject(value) ? value : { type: "object" }) as JsonObject;

export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Every string value in order, whatever its key, so that a kind of content that is new to us is still seen. */
export function strings(value: unknown): string[] {
  const found: string[] = [];
  for (const pending = [value]; pending.length; ) {
    const next = pending.pop();
    if (typeof next === "string") found.push(next);
    else if (typeof next === "object" && next) for (const item of Object.values(next).reverse()) pending.push(item);
  }
  return found;
}

export function settings(body: Body): Pick<ModelRequest, "model" | "temperature" | "stream"> {
  return { model: text(body.model), temperature: number(body.temperature), stream: body.stream === true };
}

export function offered(tool: Body, parameters: unknown, builtIn = false): OfferedTool {
  return {
    name: text(tool.name) ?? text(tool.type) ?? "",
    description: text(tool.description) ?? "",
    parameters: schema(parameters),
    ...(builtIn && { builtIn }),
  };
}

/** Appends to content that is text or a list of parts. */
export function appended(content: unknown, lines: string): unknown {
  if (Array.isArray(content)) return [...content, { type: "text", text: lines }];
  return text(content) ? `${content}\n\n${lines}` : lines;
}

export function errorText(error: unknown): string {
  return text(error) ?? text(object(error).message) ?? "no reason given";
}

/** An error in a shape that both providers' clients read. */
export function errorBody(message: string): Body {
  return { type: "error", error: { type: "invalid_request_error", message } };
}
