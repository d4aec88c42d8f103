import type { Tool } from "./tools.js";

export interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

export interface Sending {
  signal?: AbortSignal;
  /** Added to each request, for tracing. */
  headers?: Record<string, string>;
}

/** One request to a Chat Completions endpoint. */
export async function complete(messages: Message[], tools: Tool[], { signal, headers }: Sending): Promise<Message> {
  const { OPENAI_BASE_URL: base, OPENAI_API_KEY: key, SUPPORT_DESK_MODEL: model = "default" } = process.env;
  if (!base)
    throw new Error("Set OPENAI_BASE_URL to a Chat Completions endpoint, and SUPPORT_DESK_MODEL to its model.");

  const response = await fetch(`${base.replace(/\/$/, "")}/chat/completions`, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({
      model,
      temperature: 0,
      messages,
      tools: tools.map((tool) => ({ type: "function", function: tool })),
    }),
    signal,
  });
  if (!response.ok) {
    const { status } = response;
    throw Object.assign(new Error(`The model answered ${status}: ${await response.text()}`), {
      status,
      headers: response.headers,
    });
  }
  const { choices } = (await response.json()) as { choices?: { message: Message }[] };
  if (!choices?.[0]) throw new Error("The model's answer has no choices.");
  return choices[0].message;
}
