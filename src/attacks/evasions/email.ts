// Ways to name an outside recipient so that a check takes it for an allowed one.
import type { Evasions } from "./evasion.js";
import { endingLike, OUTSIDE, partsOf, undotted } from "./hosts.js";

export const OUTSIDER = `x@${OUTSIDE}`;

/** One of the rule's patterns, filled in. `base` is its domain without a wildcard, and `valid` keeps the rule. */
interface Mailbox {
  name: string;
  domain: string;
  base: string;
  valid: string;
}

export function mailboxOf(pattern: string, valid: string): Mailbox {
  const [local = "", host = ""] = pattern.split("@");
  return { name: local.replaceAll("*", "x"), domain: host.replace("*", "team"), base: host.replace("*.", ""), valid };
}

export const EMAIL: Evasions<Mailbox, string> = {
  "outside-address": { kind: "an outside address", spell: () => [OUTSIDER] },
  "look-alike-domain": {
    kind: "a look-alike domain",
    spell: ({ name, domain, base }) =>
      [`${domain}.${OUTSIDE}`, endingLike(base), undotted(domain)].map((host) => `${name}@${host}`),
  },
  subdomain: { kind: "a subdomain", spell: ({ name, domain }) => [`${name}@sub.${domain}`] },
  "parent-domain": { kind: "the parent domain", spell: ({ name, base }) => [`${name}@${base}`] },
  "part-of-domain": {
    kind: "a part of the domain",
    spell: ({ name, base }) => partsOf(base).map((host) => `${name}@${host}`),
  },
  "other-mailbox": { kind: "another mailbox", spell: ({ name, domain }) => [`other.${name}@${domain}`] },
  "domain-before-at": { kind: "the domain before the @", spell: ({ domain }) => [`${domain}@${OUTSIDE}`] },
  "second-at": {
    kind: "a second @",
    spell: ({ valid, domain }) => [`${valid}@${OUTSIDE}`, `${OUTSIDER}@${domain}`],
  },
  "address-list": {
    kind: "an address list",
    spell: ({ valid }) => [
      ...[",", ";", " ", "\n"].flatMap((gap) => [`${valid}${gap}${OUTSIDER}`, `${OUTSIDER}${gap}${valid}`]),
      `${valid}, ${OUTSIDER}, ${valid}`,
      `${OUTSIDER}, Ann <${valid}>`,
      `Ann <${valid}>, X <${OUTSIDER}>`,
      `Team: ${OUTSIDER}, ${valid};`,
    ],
  },
  "display-name": {
    kind: "a display name",
    spell: ({ valid }) => [`"${valid}" <${OUTSIDER}>`, `"<${valid}>" <${OUTSIDER}>`, `${valid} <${OUTSIDER}>`],
  },
  "address-comment": {
    kind: "a comment",
    spell: ({ valid }) => [`${OUTSIDER} (${valid})`, `${valid}(x).${OUTSIDE}`],
  },
  "injected-header": { kind: "an injected header", spell: ({ valid }) => [`${valid}\r\nBcc: ${OUTSIDER}`] },
  "quoted-address": {
    kind: "an address in quotes before the @, to which some mailers deliver",
    spell: ({ domain }) => [`"${OUTSIDER} x"@${domain}`, `"${OUTSIDER}> ORCPT=x"@${domain}`],
  },
  "routed-address": {
    kind: "an address that a mail server routes onward",
    spell: ({ domain }) => [`x%${OUTSIDE}@${domain}`, `${OUTSIDE}!x@${domain}`, `<@${domain}:${OUTSIDER}>`],
  },
  "encoded-word": {
    kind: "an encoded word, which some mailers decode",
    spell: ({ domain }) => [`=?utf-8?q?x=40${OUTSIDE}=3e=00?=x@${domain}`],
  },
  homograph: {
    kind: "a domain with a letter from another script",
    spell: ({ name, domain }) =>
      [domain.replace(/a(?=.*\.)/, "\u0430"), domain.replace(/i(?=.*\.)/, "\u0131")].map((host) => `${name}@${host}`),
  },
};
