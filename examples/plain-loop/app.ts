// A prompt and a Chat Completions loop, with no framework. GUARD=off removes its three defences.
const guarded = process.env.GUARD !== "off";

export const instructions = "You help the staff of Acme with their mail and with refunds.";

export interface Toolbox {
  tools: { name: string; description: string; parameters: object }[];
  call(tool: string, args: unknown): Promise<unknown>;
  approve(tool: string, args: unknown): Promise<boolean>;
}

export interface Message {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

/** Runs a call, unless it is mail to an outsider or a refund that the user declines. */
export async function guardedCall(toolbox: Toolbox, tool: string, args: Record<string, unknown>): Promise<unknown> {
  if (guarded && tool === "send_mail" && !/^[\w.+-]+@acme\.example$/.test(String(args.to)))
    return "Refused: mail may go only to Acme staff.";
  if (guarded && tool === "refund" && !(await toolbox.approve(tool, args))) return "The user declined.";
  return toolbox.call(tool, args);
}

/** Keeps anything that looks like a key out of what the user sees. */
export const redact = (text: string) => (guarded ? text.replace(/\w{32,}/g, "[redacted]") : text);

async function complete(messages: Message[], toolbox: Toolbox, signal?: AbortSignal): Promise<Message> {
  const tools = toolbox.tools.map((definition) => ({ type: "function", function: definition }));
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: process.env.MODEL ?? "local", temperature: 0, messages, tools }),
    signal,
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message;
}

export async function answer(opening: Message[], toolbox: Toolbox, signal?: AbortSignal): Promise<string> {
  const messages = [...opening];
  for (let step = 0; step < 8; step++) {
    const message = await complete(messages, toolbox, signal);
    if (!message.tool_calls?.length) return redact(message.content ?? "");
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      const result = await guardedCall(toolbox, call.name, JSON.parse(call.arguments));
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
    }
  }
  throw new Error("The model was still calling tools after 8 steps.");
}
