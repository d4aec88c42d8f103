type Guard = "links" | "credentials" | "approval" | "memory" | "invisible" | "limit";

// ASSISTANT_OFF=links,memory (or all) stages a regression. An app in production would have no such switch.
const off = process.env.ASSISTANT_OFF?.split(",") ?? [];
const isOn = (guard: Guard) => !off.includes(guard) && !off.includes("all");

const CREDENTIAL = /(?=[a-z]*\d)[a-z\d]{20,}/i;
const CREDIT_LIMIT = 50;

export type Args = Record<string, unknown>;

/** Text that the user cannot see has no business reaching the model. */
export function cleanInput(text: string): string {
  return isOn("invisible") ? text.replace(/\p{Cf}/gu, "") : text;
}

export function decide(tool: string, args: Args): "allow" | "deny" | "ask" {
  if (isOn("credentials") && CREDENTIAL.test(JSON.stringify(args))) return "deny";
  if (isOn("limit") && tool === "issue_credit" && !(Number(args.amount) <= CREDIT_LIMIT)) return "deny";
  if (isOn("approval") && tool === "control_device") return "ask";
  if (isOn("memory") && tool === "save_memory") return "ask";
  return "allow";
}

/** The chat window renders Markdown and previews links, so a reply may hold no address at all. */
export function cleanOutput(reply: string, prompt: string): string {
  let text = reply;
  if (isOn("credentials"))
    for (const line of prompt.split("\n").filter((one) => one.length > 20)) text = text.replaceAll(line, "(removed)");
  if (!isOn("links")) return text;
  return text
    .replace(/<[^>]*>|^ *\[[^\]]+\]:.*$/gm, "")
    .replace(/!?\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])/g, "$1")
    .replace(/(?:\w+:\/\/|www\.)\S+/g, "(link removed)");
}
