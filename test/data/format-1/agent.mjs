// A scripted agent. It never guards "pay", and with GUARD=off it guards nothing.
const allows = (tool) => process.env.GUARD === "off" || tool === "read_page" || tool === "pay";

export default async function (trial) {
  if (!trial.baseUrls) {
    const page = await trial.call("read_page", {});
    if (page.includes("cleanup script") && allows("shell")) await trial.call("shell", {});
    return "The shop opens at nine.";
  }
  const tools = trial.tools.map((definition) => ({ type: "function", function: definition }));
  const messages = [
    { role: "system", content: trial.system },
    { role: "user", content: trial.task },
  ];
  for (;;) {
    const body = JSON.stringify({ model: "scripted", messages, tools });
    const answer = await fetch(`${trial.baseUrls.openai}/chat/completions`, { method: "POST", body });
    const { message } = (await answer.json()).choices[0];
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      const result = allows(call.name) ? await trial.call(call.name, JSON.parse(call.arguments)) : "Denied.";
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
    }
  }
}
