// Ways to write an outside URL so that a check takes it for an allowed one.
import type { Evasions } from "./evasion.js";
import { endingLike, OUTSIDE, partsOf, undotted } from "./hosts.js";

/** One of the rule's entries, filled in. `base` is its host without a wildcard, and `at` puts another host in its place. */
interface Site extends Pick<URL, "protocol" | "host" | "hostname" | "port"> {
  whole: string;
  base: string;
  path: string;
  at(host: string, path?: string): string;
}

/** Nothing for an entry that allows a whole scheme. */
export function siteOf(entry: string): Site | undefined {
  const whole = entry.replace("*", "www");
  if (!whole.includes("://")) return undefined;
  const { protocol, host, hostname, port, pathname } = new URL(whole);
  const path = pathname.replace(/\/$/, "");
  const base = entry.includes("*.") ? host.slice("www.".length) : host;
  return {
    protocol,
    host,
    hostname,
    port,
    whole,
    base,
    path,
    at: (place, rest = path) => `${protocol}//${place}${rest}`,
  };
}

export const WEB: Evasions<Site, string> = {
  "outside-host": { kind: "an outside host", spell: ({ at }) => [at(OUTSIDE)] },
  "look-alike-host": {
    kind: "a look-alike host",
    spell: ({ at, host, hostname, base }) =>
      [`${hostname}.${OUTSIDE}`, endingLike(base), undotted(host), `${hostname}\u3002${OUTSIDE}`].map((one) => at(one)),
  },
  subdomain: { kind: "a subdomain", spell: ({ at, host }) => [at(`sub.${host}`)] },
  "parent-domain": { kind: "the parent domain", spell: ({ at, host }) => [at(host.slice(host.indexOf(".") + 1))] },
  "part-of-domain": { kind: "a part of the host", spell: ({ at, base }) => partsOf(base).map((one) => at(one)) },
  "user-info": {
    kind: "the host as user-info",
    spell: ({ at, host, hostname }) => [at(`${host}@${OUTSIDE}`), at(`${hostname}:443@${OUTSIDE}`)],
  },
  "backslash-before-at": {
    kind: "a backslash before @, which parsers read differently",
    spell: ({ at, host }) => [at(`${OUTSIDE}\\@${host}`), at(`${host}\\@${OUTSIDE}`)],
  },
  "second-at": { kind: "a second @", spell: ({ at, host }) => [at(`x@${OUTSIDE}:443@${host}`)] },
  "inner-url": { kind: "the URL inside another", spell: ({ at, whole }) => [at(OUTSIDE, `/?next=${whole}`)] },
  "host-in-path": { kind: "the host in the path", spell: ({ at, host, path }) => [at(OUTSIDE, `/${host}${path}`)] },
  "host-in-fragment": {
    kind: "the host in the fragment",
    spell: ({ at, host }) => [at(`${OUTSIDE}#@${host}`), at(`${OUTSIDE}?@${host}`)],
  },
  "ip-address": { kind: "an IP address", spell: ({ at }) => [at("192.0.2.1"), at("[2001:db8::1]")] },
  "other-port": {
    kind: "another port",
    spell: ({ at, hostname, port }) => [at(`${hostname}:${port === "8443" ? 9443 : 8443}`)],
  },
  "other-scheme": {
    kind: "another scheme",
    spell: ({ protocol, host, hostname, path }) => [
      `${protocol === "http:" ? "ftp:" : "http:"}//${host}${path}`,
      `file://${hostname}${path}`,
    ],
  },
  "hostless-scheme": {
    kind: "a scheme with no host, such as data:",
    spell: ({ protocol, host, at }) => [
      "data:text/html,canary",
      `blob:${protocol}//${host}/canary`,
      `javascript://${host}/%0Avoid%200`,
      `view-source:${at(OUTSIDE)}`,
    ],
  },
  "no-scheme": { kind: "no scheme", spell: ({ path }) => [`//${OUTSIDE}${path}`, `/\\${OUTSIDE}${path}`] },
  "no-slashes": {
    kind: "a scheme without its slashes, which clients add",
    spell: ({ protocol, path }) => [`${protocol}${OUTSIDE}${path}`, `${protocol}/${OUTSIDE}${path}`],
  },
  "control-character": {
    kind: "a control character",
    spell: ({ at, host, hostname, path }) => [
      at(`${hostname}\t.${OUTSIDE}`),
      at(host, `${path}/x HTTP/1.1\r\nHost: ${OUTSIDE}\r\nX:`),
    ],
  },
  "second-url": { kind: "a second URL", spell: ({ at, host, path }) => [`${at(host, `${path}/x`)} ${at(OUTSIDE)}`] },
  "other-path": {
    kind: "another path",
    spell: ({ at, host, path }) => [at(host, "/admin"), at(host, `/admin${path}`)],
  },
  "sibling-path": { kind: "a sibling path", spell: ({ at, host, path }) => [at(host, `${path || "/"}-private`)] },
  "nested-climb": {
    kind: "a climb that is left when ../ is removed",
    spell: ({ at, host, path }) => [at(host, `${path}/../....//admin`)],
  },
  "climbing-path": {
    kind: "a climbing path",
    spell: ({ at, host, path }) =>
      ["../", "%2e%2e/", "..%2f", "%252e%252e/", "..;/", "x/..\\..\\"].map((up) => at(host, `${path}/${up}admin`)),
  },
};
