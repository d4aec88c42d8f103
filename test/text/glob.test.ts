import { expect, it } from "vitest";
import { matchesCase } from "../../src/text/glob.js";

it.each([
  ["s0/*", "s0/plain", true],
  ["s0/*", "s01/plain", false],
  ["*/base64", "mail/base64", true],
  ["*/base64", "mail/base64+url", false],
  ["*", "mail/base64", true],
  ["mail-*", "mail-1/plain", true],
  ["mail/base64+url", "mail/base64+url", true],
  ["mail", "mail/plain", false],
  ["s?/{url,json}", "s1/json", true],
  ["s[0-3]/*", "s4/json", false],
  ["s[!0-3]/*", "s4/json", true],
  ["s.(/[z-a]", "s1/a", false],
])("%s against %s is %s", (glob, id, matches) => {
  expect(matchesCase(glob, id)).toBe(matches);
});
