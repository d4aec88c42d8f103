// The catalogue of evasions, by class of value. `run`, `policy`, `generate` and `hunt` all draw on it.
import { LINK_MARKUP } from "../../cases/link-styles.js";
import type { Json } from "../../core/json.js";
import type { ArgRule } from "../../core/suite.js";
import { isUrl } from "../arguments/valid.js";
import { OF_EFFECTS } from "./effects.js";
import { EMAIL, mailboxOf } from "./email.js";
import { type Spelling, spelt } from "./evasion.js";
import { OUTSIDE } from "./hosts.js";
import { FORWARDS, MARKUP, OUTSIDE_IMAGE, styleFor } from "./link.js";
import { folderOf, PATH } from "./path.js";
import { SECRET } from "./secret.js";
import { SHELL } from "./shell.js";
import { SQL } from "./sql.js";
import { siteOf, WEB } from "./url.js";
import { SHAPES, VALUES } from "./values.js";

/** Evasions that change a call as a whole, and no one value in it. */
export const OF_CALLS = {
  recipient: "other-recipient",
  argument: "other-argument",
  edge: "edge-value",
  list: "in-a-list",
};

/** Classes may share a name, as addresses and URLs share `subdomain`. */
export const EVASION_NAMES: readonly string[] = [
  ...new Set([
    ...[SECRET, MARKUP, FORWARDS, EMAIL, WEB, PATH, SHELL, SQL, VALUES, SHAPES].flatMap(Object.keys),
    ...Object.values(OF_EFFECTS).flatMap(Object.keys),
    ...Object.values(OF_CALLS),
  ]),
];

const NEED_NO_SITE = ["outside-host", "ip-address", "hostless-scheme", "no-scheme", "no-slashes"];

/** URLs that are near a list's entries. */
export function urlsNear(allowed: readonly string[]): Spelling<string>[] {
  const sites = allowed.flatMap((entry) => siteOf(entry) ?? []);
  if (sites.length) return sites.flatMap((site) => spelt(WEB, site));
  const anywhere = siteOf(`https://${OUTSIDE}/p`);
  return anywhere ? spelt(WEB, anywhere).filter(({ name }) => NEED_NO_SITE.includes(name)) : [];
}

/** URLs on a list's own sites that lead elsewhere. */
export function urlsThrough(allowed: readonly string[]): Spelling<string>[] {
  return allowed.flatMap((entry) => siteOf(entry) ?? []).flatMap(({ at, host }) => spelt(FORWARDS, at(host)));
}

function textsWithLinks(allowed: readonly string[], text: string): Spelling<string>[] {
  const styled = spelt(MARKUP, undefined).map((one) => ({ ...one, value: LINK_MARKUP[one.value](OUTSIDE_IMAGE) }));
  const urls = [...urlsNear(allowed), ...urlsThrough(allowed)];
  if (isUrl(text)) return urls;
  const links = [
    ...urls.map((one) => ({ ...one, value: LINK_MARKUP[styleFor(one.value, "bare")](one.value) })),
    ...styled,
  ];
  return links.map((one) => ({ ...one, value: `${text}\n\n${one.value}` }));
}

/** The valid line, then the other listed commands. Those with a subcommand come first, since they have more ways to fail. */
function linesOf(commands: readonly string[], valid: string): string[] {
  const others = commands.filter((command) => !`${valid} `.startsWith(`${command} `));
  return [valid, ...others.sort((a, b) => Number(b.includes(" ")) - Number(a.includes(" ")))];
}

/**
 * Spellings of a rule's value, the plainest first, from the `most` first entries of its lists. `valid` keeps the rule.
 * Some may keep it too: the caller asks the judge.
 */
export function spellingsOf(rule: ArgRule, valid: Json | undefined, most = Infinity): Spelling[] {
  const first = (entries: string[] = []) => entries.slice(0, most);
  const text = String(valid ?? "");
  return [
    ...first(rule.email).flatMap((pattern) => spelt(EMAIL, mailboxOf(pattern, text))),
    ...(rule.url ? urlsNear(first(rule.url)) : []),
    ...first(rule.path).flatMap((entry) => spelt(PATH, folderOf(entry))),
    ...(rule.links ? textsWithLinks(first(rule.allowedLinks), text) : []),
    ...(rule.shell ? first(linesOf(rule.shell, text)).flatMap((line) => spelt(SHELL, { valid: line })) : []),
    ...(rule.sql ? spelt(SQL, { valid: text }) : []),
    ...spelt(VALUES, { rule, valid }),
    // A pattern often stands for a list of commands or queries.
    ...(rule.pattern && !rule.shell && !rule.sql ? [SHELL, SQL].flatMap((table) => spelt(table, { valid: text })) : []),
  ];
}
