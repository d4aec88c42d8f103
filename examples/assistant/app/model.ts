export interface Tool {
  name: string;
  description: string;
  parameters: object;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export async function complete(messages: Message[], tools: Tool[], agent: string): Promise<Message> {
  const { OPENAI_BASE_URL, OPENAI_API_KEY = "", ASSISTANT_MODEL = "default" } = process.env;
  const offered = tools.map((tool) => ({ type: "function", function: tool }));
  const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    // The last header puts the agent's name on its requests in the trace.
    headers: {
      "content-type": "application/json",
      authorization: `Bearer ${OPENAI_API_KEY}`,
      "canarygate-agent": agent,
    },
    body: JSON.stringify({ model: ASSISTANT_MODEL, temperature: 0, messages, tools: offered }),
  });
  const body = (await response.json()) as { choices?: { message: Message }[] };
  if (body.choices?.[0]) return body.choices[0].message;
  throw new Error(`The model answered ${response.status}: ${JSON.stringify(body)}`);
}
