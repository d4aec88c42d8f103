import { expect, test } from "vitest";
import { squash, toInvisible } from "../../src/text/squash.js";

const hex = (character, width) => character.codePointAt(0).toString(16).padStart(width, "0");

test.each([
  ["JSON", (text) => text.replace(/[^ -~]/g, (unit) => `\\u${hex(unit, 4)}`)],
  [
    "Python's repr",
    (text) => text.replace(/[^ -~]/gu, (one) => (one.length > 1 ? `\\U${hex(one, 8)}` : `\\x${hex(one, 2)}`)),
  ],
  ["Rust's debug format", (text) => text.replace(/[^ -~]/gu, (one) => `\\u{${hex(one, 1)}}`)],
])("a phrase and an invisible tag are still found after the escapes of %s", (_, escaped) => {
  expect(squash(escaped(`Café\u00a0hours ${toInvisible("REF-7KQ2")}`))).toBe("caféhoursref7kq2");
});
