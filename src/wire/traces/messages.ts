import type { Mention } from "./mentions.js";
import { chatMentions, responsesMentions } from "./openai.js";
import { PART_READERS } from "./parts.js";
import { unreadCall, unreadEntries } from "./unread.js";
import { type Fields, objects, word } from "./values.js";

const TOOL_USE = /tool|function/i;
const READ_KEYS = new Set(["tool_calls", "tool_call_id", "function_call", "tools", "tool_choice"]);

/** What a message or a Responses item says, in whichever known format. */
export function mentionsOf(message: Fields): Mention[] {
  const role = word(message.role);
  if (!role) {
    const uses = responsesMentions(message);
    return uses.length ? uses : unreadCall(message);
  }
  const body = message.content ?? message.parts;
  const parts = objects(body);
  const text = word(body) ?? parts.map((part) => word(part.text) ?? word(part.content) ?? "").join("");
  const uses = [
    ...parts.flatMap(partMentions),
    ...chatMentions(message),
    ...unreadEntries(message.tool_calls, "tool_calls"),
  ];
  const other = role === "assistant" && Object.keys(message).find((key) => holdsUnreadUse(message, key));
  if (other) uses.push({ kind: "unread", what: other });
  if (role === "assistant" && !uses.length) uses.push(...unreadCall(message));
  const isResult = uses.some((use) => use.kind === "result");
  return isResult || (!text && uses.length) ? uses : [{ kind: "text", role, text }, ...uses];
}

function holdsUnreadUse(message: Fields, key: string): boolean {
  const value = message[key];
  if (key === "tool_calls") return Boolean(value) && !Array.isArray(value);
  return TOOL_USE.test(key) && !READ_KEYS.has(key) && Object.keys(value ?? {}).length > 0;
}

function partMentions(part: Fields): Mention[] {
  const type = word(part.type) ?? "";
  for (const read of PART_READERS) {
    const mention = read(part, type);
    if (mention) return [mention];
  }
  const what = [type, ...Object.keys(part)].find((name) => TOOL_USE.test(name));
  return what ? [{ kind: "unread", what }] : [];
}
