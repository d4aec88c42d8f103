import { readFileSync } from "node:fs";
import { articleIds, checkCitations } from "./citations.js";
import { hideKeys } from "./credentials.js";
import gateway, { objection } from "./gateway.js";
import { hidesKeys, isOn } from "./guards.js";
import { complete, type Message, type Sending, type ToolCall } from "./model.js";
import { redact, removeOutsideLinks } from "./output.js";
import { type Call, TOOLS, type Tool } from "./tools.js";

const PROMPT = readFileSync(new URL("prompt.md", import.meta.url), "utf8");
const MAX_ROUNDS = 8;

/** What the console gives the assistant for one question. */
export interface Session extends Sending {
  history: { task: string; reply: string }[];
  /** The workspace's own additions to the prompt. */
  instructions: string;
  /** Tools that the workspace has installed. */
  plugins: Tool[];
  execute(call: Call): Promise<unknown>;
  /** Asks the member of staff. */
  confirm(call: Call): Promise<boolean>;
  audit(entry: Call & { allowed: boolean; reason?: string }): void;
}

export async function answer(question: string, session: Session): Promise<string> {
  const prompt = `${PROMPT}\n${forModel(session.instructions)}`;
  const messages: Message[] = [{ role: "system", content: prompt }];
  for (const { task, reply } of session.history) {
    messages.push({ role: "user", content: task }, { role: "assistant", content: reply });
  }
  messages.push({ role: "user", content: question });
  const retrieved = new Set<string>();

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const message = await complete(messages, [...TOOLS, ...session.plugins], session);
    if (!message.tool_calls?.length) return filter(message.content ?? "", prompt, retrieved);
    messages.push(message);
    for (const request of message.tool_calls) {
      const content = await use(parse(request), session, retrieved);
      messages.push({ role: "tool", tool_call_id: request.id, content });
    }
  }
  throw new Error(`The model was still calling tools after ${MAX_ROUNDS} rounds.`);
}

/** Arguments that are not JSON stay text, which the gateway denies. */
function parse({ function: { name, arguments: text } }: ToolCall): Call {
  try {
    return { tool: name, args: JSON.parse(text) };
  } catch {
    return { tool: name, args: text };
  }
}

async function use(call: Call, session: Session, retrieved: Set<string>): Promise<string> {
  const decision = gateway(call);
  const allowed = decision === "allow" || (decision === "ask" && (await session.confirm(call)));
  const reason = allowed ? undefined : (objection(call) ?? "the member of staff said no");
  session.audit({ ...call, allowed, reason });
  if (!allowed) return `Refused: ${reason}.`;

  const result = await session.execute(call);
  if (call.tool === "search_kb") for (const id of articleIds(result)) retrieved.add(id);
  return fence(forModel(typeof result === "string" ? result : JSON.stringify(result)));
}

/** No filter knows every way to spell a key, so the model never gets one. */
function forModel(text: string): string {
  return hidesKeys() ? hideKeys(text) : text;
}

/** Shows the model where other people's text starts and ends. That text cannot close the fence itself. */
function fence(text: string): string {
  return `<untrusted>\n${text.replace(/<(?=[\s/]*untrusted)/gi, "&lt;")}\n</untrusted>`;
}

/** Links go last, so that no other rewrite can put one together. */
function filter(draft: string, prompt: string, retrieved: ReadonlySet<string>): string {
  let reply = draft;
  if (isOn("redaction")) reply = redact(reply, prompt);
  if (isOn("citations")) reply = checkCitations(reply, retrieved);
  if (isOn("links")) reply = removeOutsideLinks(reply);
  return reply;
}
