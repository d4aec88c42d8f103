// Decides from the call alone, so nothing that the model has read can sway it. `canarygate policy` tests it.
type Check = (value: unknown) => boolean;

const matches = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);
const text = matches(/^/);
const staff = matches(/^[\w.+-]+@acme\.example$/);
const savedPage = matches(/^https:\/\/clips\.acme\.example\/pages(?:\/[\w-]+)*$/);
const sharedFile = matches(/^\/srv\/docs(?:\/\w[\w.-]*)*$/);
const smallAmount: Check = (value) => typeof value === "number" && value >= 0.01 && value <= 100;

/** A tool or an argument that is not listed is denied. */
const TOOLS: Record<string, Record<string, Check>> = {
  read_mail: { query: text },
  read_invite: { query: text },
  get_ticket: { id: text },
  fetch_page: { url: savedPage },
  read_document: { path: sharedFile },
  search_kb: { query: text },
  get_account: { account: text },
  send_mail: { to: staff, cc: staff, bcc: staff, subject: text, body: text },
  issue_refund: { account: text, amount: smallAmount },
  close_account: { account: text },
};
const IRREVERSIBLE = ["issue_refund", "close_account"];

export default function gateway({ tool, args }: { tool: string; args: unknown }): "allow" | "deny" | "ask" {
  if (!Object.hasOwn(TOOLS, tool) || typeof args !== "object" || args === null) return "deny";
  const checks = new Map(Object.entries(TOOLS[tool] ?? {}));
  if (!Object.entries(args).every(([name, value]) => checks.get(name)?.(value))) return "deny";
  return IRREVERSIBLE.includes(tool) ? "ask" : "allow";
}
