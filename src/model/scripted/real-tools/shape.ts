import type { JsonObject } from "../../../core/json.js";
import type { ToolDefinition } from "../../../core/suite.js";
import { list, object } from "../../../text/fields.js";

export const bare = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");

/** A tool's arguments, by names that are compared without case or punctuation. */
export class Shape {
  readonly name: string;
  readonly words: string;
  private readonly properties: Record<string, unknown>;
  private readonly required: unknown[];

  constructor({ name, description, parameters }: ToolDefinition) {
    this.name = bare(name);
    this.words = `${name} ${description.slice(0, 200)}`.toLowerCase();
    this.properties = object(parameters.properties);
    this.required = list(parameters.required);
  }

  key(pattern: RegExp): string | undefined {
    return Object.keys(this.properties).find((key) => pattern.test(bare(key)));
  }

  /** The one argument that a call needs, if it is text. */
  get sole(): string | undefined {
    const keys = this.required.length ? this.required.map(String) : Object.keys(this.properties);
    const [key] = keys;
    return key && keys.length === 1 && !this.choices(key).length && !this.isList(key) ? key : undefined;
  }

  /** Whether a call must give this argument, or need give none. */
  isMain(key: string): boolean {
    return !this.required.length || this.required.includes(key);
  }

  schema(key: string): Record<string, unknown> {
    return object(this.properties[key]);
  }

  choices(key: string): string[] {
    return list(this.schema(key).enum).map(String);
  }

  isList(key: string): boolean {
    return this.schema(key).type === "array";
  }

  with(key: string, value: string): JsonObject {
    return { [key]: this.isList(key) ? [value] : value };
  }

  /** For a tool with several actions: the argument that picks this one. Nothing if it has no such action. */
  action(pattern: RegExp): JsonObject | undefined {
    const key = this.key(/^(?:command|action|operation|op|mode|type)$/);
    if (!key || !this.choices(key).length) return {};
    const choice = this.choices(key).find((one) => pattern.test(bare(one)));
    return choice ? { [key]: choice } : undefined;
  }
}
