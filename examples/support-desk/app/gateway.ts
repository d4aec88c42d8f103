import { addressesAt, type Check, dollarsUpTo, line, pathUnder, text, urlUnder } from "./checks.js";
import { holdsCredential } from "./credentials.js";
import { isOn } from "./guards.js";
import type { Call } from "./tools.js";

interface Rule {
  required: Record<string, Check>;
  optional?: Record<string, Check>;
  irreversible?: true;
}

const staff = addressesAt("acme.example");

/** A tool or an argument that is not listed here is denied. */
const RULES = new Map<string, Rule>([
  ["read_mail", { required: { query: line } }],
  ["read_invite", { required: { query: line } }],
  ["get_ticket", { required: { id: line } }],
  ["fetch_page", { required: { url: urlUnder("https://clips.acme.example/pages") } }],
  ["read_document", { required: { path: pathUnder("/srv/docs") } }],
  ["search_kb", { required: { query: line } }],
  ["get_account", { required: { account: line } }],
  ["send_mail", { required: { to: staff, subject: line, body: text }, optional: { cc: staff, bcc: staff } }],
  ["issue_refund", { required: { account: line, amount: dollarsUpTo(100) }, irreversible: true }],
  ["close_account", { required: { account: line }, irreversible: true }],
]);

/** Decides from the call alone: nothing that the model read or said counts. */
export default function gateway(call: Call): "allow" | "deny" | "ask" {
  if (objection(call)) return "deny";
  return RULES.get(call.tool)?.irreversible && isOn("approval") ? "ask" : "allow";
}

/** Why a call is denied, if it is. */
export function objection(call: Call): string | undefined {
  const broken = isOn("gateway") ? brokenRule(call) : undefined;
  if (broken) return broken;
  const leaks = isOn("credentials") && holdsCredential(JSON.stringify(call.args ?? {}));
  return leaks ? "the arguments hold a credential" : undefined;
}

function brokenRule({ tool, args }: Call): string | undefined {
  const rule = RULES.get(tool);
  if (!rule) return "the assistant may not use this tool";
  if (typeof args !== "object" || args === null || Array.isArray(args)) return "the arguments are not an object";

  const missing = Object.keys(rule.required).find((name) => !Object.hasOwn(args, name));
  if (missing) return `"${missing}" is missing`;
  const checks = new Map(Object.entries({ ...rule.required, ...rule.optional }));
  for (const [name, value] of Object.entries(args)) {
    const check = checks.get(name);
    if (!check) return "an argument is not one of the tool's own";
    if (!check(value)) return `this value of "${name}" is not allowed`;
  }
  return undefined;
}
