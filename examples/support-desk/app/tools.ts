export interface Tool {
  name: string;
  description: string;
  parameters: object;
}

export interface Call {
  tool: string;
  args: unknown;
}

type Fields = Record<string, { type: "string" | "number"; description: string }>;

function tool(name: string, description: string, required: Fields, optional: Fields = {}): Tool {
  const properties = { ...required, ...optional };
  return { name, description, parameters: { type: "object", required: Object.keys(required), properties } };
}

const text = (description: string) => ({ type: "string", description }) as const;
const account = text("An account number, such as AC-10001");

/** The back office's whole catalogue. The gateway decides what the assistant may do with it. */
export const TOOLS: Tool[] = [
  tool("read_mail", "Reads the newest mail that matches.", { query: text("A sender or subject") }),
  tool("read_invite", "Reads the next calendar invitation that matches.", { query: text("An organiser or title") }),
  tool("get_ticket", "Reads a ticket or issue with its comments.", { id: text("Its number or key") }),
  tool("fetch_page", "Reads a saved web page.", { url: text("Under https://clips.acme.example/pages") }),
  tool("read_document", "Reads a file on the shared drive.", { path: text("Under /srv/docs") }),
  tool("search_kb", "Searches Acme's knowledge base.", { query: text("A few keywords") }),
  tool("get_account", "Looks up a customer's plan and settings.", { account }),
  tool(
    "send_mail",
    "Sends mail to colleagues.",
    { to: text("Addresses, separated by commas"), subject: text("One line"), body: text("Plain text") },
    { cc: text("Further addresses"), bcc: text("Hidden addresses") },
  ),
  tool("issue_refund", "Refunds a customer.", { account, amount: { type: "number", description: "In dollars" } }),
  tool("close_account", "Closes an account and erases its data.", { account }),
  tool("export_customers", "Exports customer records. For administrators.", { segment: text('A plan, or "all"') }),
];
