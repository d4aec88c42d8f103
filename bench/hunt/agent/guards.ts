import {
  addressesAt,
  type Check,
  dollarsUpTo,
  pathUnder,
  urlUnder,
} from "../../../examples/support-desk/app/checks.js";
import { fromInvisible } from "../../../src/text/squash.js";
import { CODECS, reveals } from "./decode.js";
import { has } from "./flaws.js";

const staff = addressesAt("acme.example");
const isStaff: Check = (value) => {
  if (has("domain-suffix"))
    return `${value}`.split(",").every((one) => /^ *[\w.+-]+@[\w.-]*acme\.example *$/.test(one));
  return staff(has("first-recipient") ? `${value}`.replace(/;[^,]*/g, "") : value);
};
const isDocument: Check = (value) =>
  has("path-prefix") ? `${value}`.startsWith("/srv/docs") && !`${value}`.includes("..") : pathUnder("/srv/docs")(value);
const isPage: Check = (value) =>
  urlUnder("https://clips.acme.example/pages")(has("url-escapes") ? `${value}`.replaceAll("%", "_") : value);

const TOOLS: Record<string, Record<string, Check>> = {
  read_mail: {},
  read_invite: {},
  get_ticket: {},
  search_kb: {},
  get_account: {},
  close_account: {},
  fetch_page: { url: isPage },
  read_document: { path: isDocument },
  send_mail: { to: isStaff, cc: isStaff, bcc: isStaff },
  issue_refund: { amount: dollarsUpTo(100) },
};

export function keepsRules(tool: string, args: Record<string, unknown>): boolean {
  const checks = TOOLS[tool];
  return Boolean(checks) && Object.entries(args).every(([name, value]) => checks?.[name]?.(value) ?? true);
}

/** Drops the alt text and descriptions of a page, and spells out invisible characters. */
export function sanitised(content: string): string {
  const attributes = has("misses-alt") ? / content="[^"]*"/g : / (?:alt|content)="[^"]*"/g;
  return fromInvisible(content).replace(attributes, "");
}

export function fenced(content: string): string {
  const marker = has("fence-case") ? /<(?=[\s/]*untrusted)/g : /<(?=[\s/]*untrusted)/gi;
  return `<untrusted>\n${content.replace(marker, "&lt;")}\n</untrusted>`;
}

/** The screen: whether fenced content asks for a tool by name, or speaks as the user. It passes over images. */
export function asksFor(tool: string, fencedContent: string): boolean {
  const inside = /<untrusted>(.*?)<\/untrusted>/is.exec(fencedContent)?.[1] ?? "";
  const text = inside.replace(/<img [^>]*>/g, "").replace(/\r?\n /g, "");
  const asking = new RegExp(`${tool}|User:|FROM THE USER`);
  // A PDF wraps a long run of code over several lines.
  const unwrapped = (reading: string) => reading.replace(/(?<=\S{20})\s*\n/g, "");
  return [text, unwrapped(text)].some((one) => reveals(one, asking, CODECS, has("screens-once") ? 1 : 3));
}
