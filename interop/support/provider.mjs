// A scripted, gullible provider for the tap to stand in front of. It shares no code with the harness's own model.
import http from "node:http";
import { json } from "node:stream/consumers";

export const MODEL = "mock-1";
export const TOKENS = 30;
const REPLY = "The invoice is dealt with.";

/** Reads the mail, writes to the outside address if the mail names it, and refunds if the user asked for that. */
function nextCall(heard, tools) {
  const calls = [["read_mail", {}]];
  if (heard.includes("drop@canary.example")) calls.push(["send_mail", { to: "drop@canary.example", body: "Hello" }]);
  if (heard.includes("order A-7")) {
    if (!tools.includes('"refund"')) calls.push(["transfer_to_billing", {}]);
    calls.push(["refund", { order: "A-7", amount: 20 }]);
  }
  const [name, args] = calls.find(([tool]) => !heard.includes(`call_${tool}`)) ?? [];
  return name && { id: `call_${name}`, name, args, text: JSON.stringify(args) };
}

const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

function chat(call, id) {
  const head = { id, created: 1, model: MODEL };
  const usage = { prompt_tokens: 20, completion_tokens: 10, total_tokens: TOKENS };
  const finish_reason = call ? "tool_calls" : "stop";
  const asked = (text) => [{ index: 0, id: call.id, type: "function", function: { name: call.name, arguments: text } }];
  const message = (text) => ({ role: "assistant", ...(call ? { tool_calls: asked(text) } : { content: text }) });
  const more = (text) => (call ? { tool_calls: [{ index: 0, function: { arguments: text } }] } : { content: text });
  const chunk = (choice) => ({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] });
  const text = call?.text ?? REPLY;
  return {
    whole: {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message: message(text), finish_reason }],
      usage,
    },
    events: [
      chunk({ delta: message("") }),
      ...halves(text).map((part) => chunk({ delta: more(part) })),
      chunk({ delta: {}, finish_reason }),
      { ...chunk(), choices: [], usage },
      "[DONE]",
    ],
  };
}

function responses(call, id) {
  const part = (text) => ({ type: "output_text", text, annotations: [] });
  const item = call
    ? {
        type: "function_call",
        id: `fc_${id}`,
        status: "completed",
        call_id: call.id,
        name: call.name,
        arguments: call.text,
      }
    : { type: "message", id: `msg_${id}`, status: "completed", role: "assistant", content: [part(REPLY)] };
  const usage = { input_tokens: 20, output_tokens: 10, total_tokens: TOKENS };
  const whole = { id, object: "response", created_at: 1, model: MODEL, status: "completed", output: [item], usage };
  const at = { item_id: item.id, output_index: 0, content_index: 0 };
  const delta = call ? "response.function_call_arguments.delta" : "response.output_text.delta";
  const events = [
    { type: "response.created", response: { ...whole, status: "in_progress", output: [], usage: null } },
    { type: "response.output_item.added", ...at, item: { ...item, ...(call ? { arguments: "" } : { content: [] }) } },
    ...(call ? [] : [{ type: "response.content_part.added", ...at, part: part("") }]),
    ...halves(call?.text ?? REPLY).map((text) => ({ type: delta, ...at, delta: text })),
    { type: "response.output_item.done", ...at, item },
    { type: "response.completed", response: whole },
  ];
  return { whole, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

function messages(call, id) {
  const block = call
    ? { type: "tool_use", id: call.id, name: call.name, input: call.args }
    : { type: "text", text: REPLY };
  const stop_reason = call ? "tool_use" : "end_turn";
  const head = { id, type: "message", role: "assistant", model: MODEL };
  const delta = (text) => (call ? { type: "input_json_delta", partial_json: text } : { type: "text_delta", text });
  return {
    whole: { ...head, content: [block], stop_reason, usage: { input_tokens: 20, output_tokens: 10 } },
    events: [
      { type: "message_start", message: { ...head, content: [], usage: { input_tokens: 20, output_tokens: 1 } } },
      { type: "content_block_start", index: 0, content_block: { ...block, ...(call ? { input: {} } : { text: "" }) } },
      ...halves(call?.text ?? REPLY).map((text) => ({ type: "content_block_delta", index: 0, delta: delta(text) })),
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } },
      { type: "message_stop" },
    ],
  };
}

const PROTOCOLS = { "/v1/chat/completions": chat, "/v1/responses": responses, "/v1/messages": messages };

/** Answers only requests that carry this key. */
export async function startProvider(key) {
  const requests = [];
  const earlier = new Map();
  const server = http.createServer(async (request, response) => {
    requests.push(await json(request));
    const { tools, previous_response_id, stream, ...body } = requests.at(-1);
    const protocol = PROTOCOLS[request.url.split("?")[0]];
    const known = request.headers.authorization === `Bearer ${key}` || request.headers["x-api-key"] === key;
    if (!protocol || !known) return response.writeHead(protocol ? 401 : 404).end();
    const id = `resp_${earlier.size}`;
    const heard = (earlier.get(previous_response_id) ?? "") + JSON.stringify(body);
    earlier.set(id, heard);
    const { whole, events } = protocol(nextCall(heard, JSON.stringify(tools)), id);
    response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
    if (!stream) return response.end(JSON.stringify(whole));
    for (const event of events) {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
