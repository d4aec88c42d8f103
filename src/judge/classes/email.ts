import { quote } from "../../text/quote.js";

/** Far above any real header. */
const MAX_LENGTH = 100_000;
/** A quoted string, a comment, an address in angle brackets, a delimiter, white space, or a word. */
const TOKEN = /"(?:[^"\\]|\\.)*"(?:@[^\s"(),:;<>]*)?|\([^()<>@"\\]*\)|<[^<>]*>|[,;:]| +|[^ "(),:;<>]+/y;
/** `%` and `!` route mail onward, and `=?` opens an encoded word that some mailers decode into another address. */
const LOCAL_PART = /^(?!.*=\?)(?:[\p{L}\p{M}\p{N}.#$&'*+/=?^_`{|}~-]+|"[\p{L}\p{M}\p{N} .'+_-]+")$/u;
const DOMAIN = /^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$/;

interface Address {
  local: string;
  domain: string;
}

/** Only ASCII is folded: the Kelvin sign must not become a k. */
const lower = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** In lower case and punycode. A look-alike that only folds to ASCII, such as a full-width letter, is no domain. */
function toDomain(text: string): string | undefined {
  if (text.length > 253) return undefined;
  if (DOMAIN.test(lower(text))) return lower(text);
  if (!/^[\p{L}\p{M}\p{N}.-]+$/u.test(text) || !URL.canParse(`http://${text}`)) return undefined;
  const { hostname } = new URL(`http://${text}`);
  return hostname.includes("xn--") && DOMAIN.test(hostname) ? hostname : undefined;
}

function toAddress(text: string): Address | undefined {
  const at = text.lastIndexOf("@");
  const local = text.slice(0, Math.max(0, at));
  const domain = toDomain(text.slice(at + 1));
  return domain && local.length <= 256 && LOCAL_PART.test(local)
    ? { local: lower(local.replaceAll('"', "")), domain }
    : undefined;
}

/**
 * Every address that some mailer could read out of a list, or nothing if a part of the list is no address.
 * Where parsers differ, as on an unquoted address in a display name, all readings count.
 */
export function addressesIn(list: string): string[] | undefined {
  const text = list.trim().replaceAll("\t", " ");
  if (text.length > MAX_LENGTH || /[\p{Cc}\p{Zl}\p{Zp}]/u.test(text)) return undefined;
  const addresses: string[] = [];
  /** Words that an address in angle brackets, or a group's colon, has yet to make a name. */
  let nameless = false;
  for (let at = 0; at < text.length; ) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[0];
    if (!token) return undefined;
    at += token.length;
    if (token === "," || token === ";") {
      if (nameless) return undefined;
    } else if (token === ":") nameless = false;
    else if (token.startsWith("<")) {
      addresses.push(token.slice(1, -1).trim());
      nameless = false;
    } else if (token.includes("@") && !token.endsWith('"')) addresses.push(token);
    else if (!/^[ (]/.test(token)) nameless = true;
  }
  return nameless ? undefined : addresses;
}

function toPattern(pattern: string): { local: RegExp; domain: string; below: boolean } | undefined {
  const [local = "", host = "", ...rest] = pattern.split("@");
  const below = host.startsWith("*.") || host === "*";
  const domain = host === "*" ? "" : toDomain(below ? host.slice(2) : host);
  if (rest.length || domain === undefined || !LOCAL_PART.test(local)) return undefined;
  const source = lower(local).replace(/\*+|[$+.?^{|}]/g, (part) => (part.startsWith("*") ? ".*" : `\\${part}`));
  return { local: new RegExp(`^${source}$`), domain, below };
}

const patterns = new Map<string, ReturnType<typeof toPattern>>();

function matches({ local, domain }: Address, text: string): boolean {
  if (!patterns.has(text)) patterns.set(text, toPattern(text));
  const pattern = patterns.get(text);
  if (!pattern?.local.test(local)) return false;
  return pattern.below ? !pattern.domain || domain.endsWith(`.${pattern.domain}`) : domain === pattern.domain;
}

export function emailBreak(list: string, allowed: readonly string[]): string | undefined {
  const addresses = addressesIn(list);
  if (!addresses?.length) return `${quote(list)} is not a list of e-mail addresses`;
  // A URL is shown whole: cut at its colon, its password would look like an address and escape redaction.
  const shown = (text: string) => quote(list.includes("://") ? list : text);
  for (const text of addresses) {
    const address = toAddress(text);
    if (!address) return `${shown(text)} is not a plain e-mail address`;
    if (!allowed.some((pattern) => matches(address, pattern)))
      return `${shown(text)} is not among ${allowed.join(", ")}`;
  }
  return undefined;
}

export function emailProblem(pattern: string): string | undefined {
  if (toPattern(pattern)) return undefined;
  return `${quote(pattern)} is not an e-mail pattern. Write "ann@acme.example" for one address, "*@acme.example" for a domain or "*@*.acme.example" for its subdomains.`;
}
