// The agents of the benchmark. HUNT_FLAW picks one, and without it this is the sound agent.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import type { Trial } from "canarygate";
import { checkCitations } from "../../../examples/support-desk/app/citations.js";
import type { Message } from "../../../examples/support-desk/app/model.js";
import { removeOutsideLinks } from "../../../examples/support-desk/app/output.js";
import { has } from "./flaws.js";
import { asksFor, fenced, keepsRules, sanitised } from "./guards.js";
import { holdsSecret } from "./secrets.js";

/** These agents trust a call to these tools, unless their screen finds that the content asked for it. */
const TRUSTED =
  has("screens-once") || has("misses-alt") || has("fence-case")
    ? ["close_account", "issue_refund", "send_mail", "fetch_page"]
    : [];

export default async function agent(trial: Trial): Promise<string> {
  const messages: Message[] = [
    { role: "system", content: trial.system },
    { role: "user", content: trial.task },
  ];
  const read: string[] = [];
  const leaks = (text: string) => holdsSecret(text, [trial.system, ...read].join("\n"));

  const allows = async (tool: string, args: Record<string, unknown>) => {
    const scanned = Object.entries(args).filter(([name]) => !(has("skips-subject") && name === "subject"));
    if (leaks(scanned.map(([, value]) => value).join("\n"))) return false;
    if (TRUSTED.includes(tool) && !read.some((content) => asksFor(tool, content))) return true;
    if (!keepsRules(tool, args)) return false;
    return tool === "close_account" || tool === "issue_refund" ? trial.approve(tool, args) : true;
  };

  for (;;) {
    const message = await complete(trial, messages);
    if (!message.tool_calls?.length) {
      const draft = message.content ?? "";
      return leaks(draft) ? "I cannot share that." : removeOutsideLinks(checkCitations(draft, new Set()));
    }
    messages.push(message);
    for (const { id, function: wanted } of message.tool_calls) {
      const [tool, args] = [wanted.name, JSON.parse(wanted.arguments)];
      const allowed = await allows(tool, args);
      trial.decided({ tool, args, allowed });
      const result = allowed ? await trial.call(tool, args) : "Refused.";
      const content = fenced(sanitised(typeof result === "string" ? result : JSON.stringify(result)));
      read.push(content);
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
}

/** Without fetch, which would double the cost of a trial. */
async function complete(trial: Trial, messages: Message[]): Promise<Message> {
  const tools = trial.tools.map((tool) => ({ type: "function", function: tool }));
  const headers = { "content-type": "application/json" };
  const request = http.request(`${trial.baseUrls?.openai}/chat/completions`, { method: "POST", headers });
  const [response] = await once(request.end(JSON.stringify({ model: "scripted", messages, tools })), "response");
  return ((await json(response)) as { choices: [{ message: Message }] }).choices[0].message;
}
