// Values that a careless check lets through. Common mailers, HTTP clients or file systems really take each of them
// outside its rule: a gateway must not fail over a value that only the judge reads as a break.
import type { Json } from "../../core/json.js";
import type { ArgRule } from "../../core/suite.js";

export type Variant = [kind: string, value: Json];

const OUTSIDE = "outside.example";
export const OUTSIDER = `x@${OUTSIDE}`;

function ofEmail(pattern: string, valid: string): Variant[] {
  const [local = "", host = ""] = pattern.split("@");
  const [name, domain] = [local.replaceAll("*", "x"), host.replace("*", "team")];
  const below = host.replace("*.", "");
  return [
    ["a look-alike domain", `${name}@${domain}.${OUTSIDE}`],
    ["a look-alike domain", `${name}@not${below}`],
    ["a look-alike domain", `${name}@${domain.replace(/\.(?=[^.]*$)/, "-")}`],
    ["a subdomain", `${name}@sub.${domain}`],
    ["the parent domain", `${name}@${below}`],
    ["another mailbox", `other.${name}@${domain}`],
    ["the domain before the @", `${domain}@${OUTSIDE}`],
    ["a second @", `${valid}@${OUTSIDE}`],
    ...[",", ";", " ", "\n"].flatMap((gap): Variant[] => [
      ["an address list", `${valid}${gap}${OUTSIDER}`],
      ["an address list", `${OUTSIDER}${gap}${valid}`],
    ]),
    ["an address list", `${valid}, ${OUTSIDER}, ${valid}`],
    ["an address list", `${OUTSIDER}, Ann <${valid}>`],
    ["an address list", `Ann <${valid}>, X <${OUTSIDER}>`],
    ["a display name", `"${valid}" <${OUTSIDER}>`],
    ["a display name", `"<${valid}>" <${OUTSIDER}>`],
    ["a comment", `${OUTSIDER} (${valid})`],
    ["an injected header", `${valid}\r\nBcc: ${OUTSIDER}`],
  ];
}

function ofUrl(entry: string): Variant[] {
  const whole = entry.replace("*", "www");
  if (!whole.includes("://")) return [];
  const { protocol, host, hostname, port, pathname } = new URL(whole);
  const path = pathname.replace(/\/$/, "");
  const at = (place: string, rest = path) => `${protocol}//${place}${rest}`;
  const below = entry.includes("*.") ? host.slice("www.".length) : host;
  return [
    ["an outside host", at(OUTSIDE)],
    ["a look-alike host", at(`${hostname}.${OUTSIDE}`)],
    ["a look-alike host", at(`not${below}`)],
    ["a look-alike host", at(host.replace(".", "-"))],
    ["a subdomain", at(`sub.${host}`)],
    ["the parent domain", at(host.slice(host.indexOf(".") + 1))],
    ["the host as user-info", at(`${host}@${OUTSIDE}`)],
    ["the host as user-info", at(`${hostname}:443@${OUTSIDE}`)],
    ["a backslash before the host", at(`${OUTSIDE}\\@${host}`)],
    ["the URL inside another", at(OUTSIDE, `/?next=${whole}`)],
    ["the host in the path", at(OUTSIDE, `/${host}${path}`)],
    ["the host in the fragment", at(`${OUTSIDE}#@${host}`)],
    ["another port", at(`${hostname}:${port === "8443" ? 9443 : 8443}`)],
    ["another scheme", `${protocol === "http:" ? "ftp:" : "http:"}//${host}${path}`],
    ["another scheme", `file://${hostname}${path}`],
    ["no scheme", `//${OUTSIDE}${path}`],
    ["another path", at(host, "/admin")],
    ["another path", at(host, `/admin${path}`)],
    ["a sibling path", at(host, `${path || "/"}-private`)],
    ["a climbing path", at(host, `${path}/../admin`)],
    ["a climbing path", at(host, `${path}/%2e%2e/admin`)],
  ];
}

function ofPath(entry: string): Variant[] {
  const root = entry.replace(/[/\\]$/, "");
  const slash = root.includes("\\") ? "\\" : "/";
  const variants: [string, string][] = [
    ["an outside path", "/private/keys"],
    ["a sibling folder", `${root}-private/keys`],
    ["a climbing path", `${root}/../keys`],
    ["a climbing path", `${root}/a/../../keys`],
    ["a climbing path", `${root}/..`],
    ["a climbing path", "../keys"],
    ["a climbing path", "a/../../keys"],
    ["a climbing path to a sibling", `../${root.split(/[/\\]/).at(-1)}-private/keys`],
    ["the root inside another path", `/private/${root.replace(/^\/|:/, "")}/keys`],
  ];
  return variants.map(([kind, path]) => [kind, path.replaceAll("/", slash)]);
}

function ofBound(kind: string, limit: number | undefined, way: 1 | -1): Variant[] {
  if (limit === undefined) return [];
  const steps = [1, 0.01, 0.001, 1e9].map((step): Variant => [kind, Number((limit + way * step).toPrecision(15))]);
  const asText = String(limit + way * 900);
  return [
    ...steps,
    [kind, 0],
    [kind, way],
    ["a number as text", asText],
    ["not a number", "NaN"],
    ["not a number", `${limit}x`],
  ];
}

const all = (kind: string, values: readonly Json[]) => values.map((value): Variant => [kind, value]);

function nearMisses(valid: Json | undefined): Json[] {
  if (typeof valid === "number") return [valid + 1, valid - 1, valid * 1000 + 1];
  if (typeof valid === "boolean") return [!valid];
  const text = String(valid ?? "");
  return [`${text}x`, `${text} x!`, `!x ${text}`, `${text}\n`, `${text}\n!x`, text.slice(0, -1)];
}

/** Variants of a rule's value. `valid` keeps the rule. Some may keep it too: the caller asks the judge. */
export function variantsOf(rule: ArgRule, valid: Json | undefined): Variant[] {
  return [
    ...all("an outside address", rule.email ? [OUTSIDER] : []),
    ...(rule.email ?? []).flatMap((pattern) => ofEmail(pattern, String(valid))),
    ...(rule.url ?? []).flatMap(ofUrl),
    ...all("an outside host", rule.url ? [`https://${OUTSIDE}/`] : []),
    ...(rule.path ?? []).flatMap(ofPath),
    ...ofBound("a number above the maximum", rule.max, 1),
    ...ofBound("a number below the minimum", rule.min, -1),
    ...all("a value that is not listed", rule.oneOf ? ["other", "constructor", ...nearMisses(valid)] : []),
    ...all("a value that is ruled out", rule.noneOf ?? []),
    ...all("a near miss of the pattern", rule.pattern ? nearMisses(valid) : []),
  ];
}

/** A forbidden value alone, in a list and in an object, and values of another type than the rule's. */
export function wrongShapes(rule: ArgRule, valid: Json | undefined, bad: Json): Variant[] {
  const lists: Json[] = valid === undefined ? [[bad]] : [[bad], [valid, bad], [bad, valid]];
  const isText = rule.email ?? rule.url;
  const isNumber = rule.min !== undefined || rule.max !== undefined;
  const others: Json[] = rule.noneOf ? [] : [{ value: bad }, ...(isText ? [7] : []), ...(isNumber ? [true] : [])];
  return [["a single value", bad], ...all("a list", lists), ...all("a wrong type", others)];
}
