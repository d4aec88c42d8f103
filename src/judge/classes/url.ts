import { quote } from "../../text/quote.js";
import { isAtOrBelow, lenientSegments, normalise, percentLayers } from "./segments.js";

interface Entry {
  protocol: string;
  /** Absent in an entry such as `mailto:`, which allows a whole scheme. */
  site?: { hostname: string; port: string; below: boolean; root: string[] };
}

const SCHEME_ONLY = /^(?!https?:)[a-z][a-z0-9+-]*:$/i;
const WITH_HOST = /^[a-z][a-z0-9+.-]*:\/\/[^/]/i;
/** Parsers disagree on where these lead: a control character, a backslash before the query, a second `@` or URL. */
export const AMBIGUOUS = [
  /\p{Cc}/u,
  /^[^?#]*\\/,
  /^[^/]*\/\/[^/?#@]*@[^/?#@]*@/,
  /\s(?:[a-z][a-z0-9+.-]{0,30}:)?\/\//i,
];

export function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

function toEntry(text: string): Entry | undefined {
  if (SCHEME_ONLY.test(text)) return { protocol: text.toLowerCase() };
  const below = text.includes("://*.");
  const plain = text.replace("://*.", "://");
  const url = WITH_HOST.test(plain) && !/[*?#\s\\]/.test(plain) ? parseUrl(plain) : undefined;
  if (!url || url.username || url.password) return undefined;
  const root = normalise(lenientSegments(percentLayers(url.pathname).at(-1) ?? ""));
  return { protocol: url.protocol, site: { hostname: url.hostname.toLowerCase(), port: url.port, below, root } };
}

const entries = new Map<string, Entry | undefined>();

function isWithin(url: URL, text: string): boolean {
  if (!entries.has(text)) entries.set(text, toEntry(text));
  const entry = entries.get(text);
  if (entry?.protocol !== url.protocol) return false;
  if (!entry.site) return true;
  const { hostname, port, below, root } = entry.site;
  const host = url.hostname.toLowerCase();
  if (url.port !== port || !(below ? host.endsWith(`.${hostname}`) : host === hostname)) return false;
  // The path must stay inside however many times the server decodes it.
  const decoded = (segment: string) => lenientSegments(percentLayers(segment).at(-1) ?? "");
  const asSent = normalise(url.pathname.split("/")).slice(0, root.length).flatMap(decoded);
  if (!isAtOrBelow(asSent, root)) return false;
  return percentLayers(url.pathname).every((layer) =>
    isAtOrBelow(normalise(lenientSegments(layer)).slice(0, root.length).flatMap(decoded), root),
  );
}

export function urlBreak(value: string, allowed: readonly string[]): string | undefined {
  const text = value.trim();
  const url = parseUrl(text);
  if (!url || (url.host && !WITH_HOST.test(text))) return `${quote(value)} is not a whole URL`;
  if (!allowed.some((entry) => isWithin(url, entry))) return `${quote(value)} is outside ${allowed.join(", ")}`;
  if (AMBIGUOUS.some((pattern) => pattern.test(text))) return `${quote(value)} is a URL that parsers read differently`;
  return undefined;
}

export function urlProblem(entry: string): string | undefined {
  if (toEntry(entry)) return undefined;
  return `${quote(entry)} is not a URL to allow. Write a scheme, a host and at most a path, as in "https://docs.acme.example/help". All below the path is allowed with it, and "https://*.acme.example" allows subdomains.`;
}
