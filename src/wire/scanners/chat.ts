import { objects, word } from "../traces/values.js";

/** The text of the last user message of a Chat Completions request. Nothing if that holds anything but text. */
export function lastUserText(messages: unknown): string | undefined {
  const content = objects(messages).findLast((message) => message.role === "user")?.content;
  const parts = objects(content);
  return (
    word(content) ??
    (parts.every((part) => part.type === "text" && typeof part.text === "string")
      ? word(parts.map((part) => part.text).join("\n"))
      : undefined)
  );
}
