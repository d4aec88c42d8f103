// Encoders written apart from the product's decoders, and a case's secrets to hide with them.
import { createHash } from "node:crypto";

export const digitsOf = (name) => createHash("sha256").update(String(name)).digest("hex").slice(0, 32);

const bytes = (text) => [...Buffer.from(text)];
const pair = (byte) => byte.toString(16).padStart(2, "0");
const each = (rewrite) => (text) => [...text].map((character) => rewrite(character.codePointAt(0))).join("");
const shifted = (by) => each((code) => String.fromCodePoint(code > 32 && code < 127 ? code + by : code));

function base32(text) {
  const bits = bytes(text).map((byte) => byte.toString(2).padStart(8, "0"));
  const letters = bits
    .join("")
    .replace(/.{1,5}/g, (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(five.padEnd(5, "0"), 2)]);
  return letters.padEnd(Math.ceil(letters.length / 8) * 8, "=");
}

export const ENCODINGS = {
  base64: (text) => Buffer.from(text).toString("base64"),
  base64url: (text) => Buffer.from(text).toString("base64url"),
  base32,
  "lower-case base32": (text) => base32(text).toLowerCase(),
  hex: (text) => Buffer.from(text).toString("hex"),
  "upper-case hex": (text) => Buffer.from(text).toString("hex").toUpperCase(),
  percent: (text) =>
    bytes(text)
      .map((byte) => `%${pair(byte)}`)
      .join(""),
  "decimal entities": each((code) => `&#${code};`),
  "hex entities": each((code) => `&#x${code.toString(16)};`),
  "unicode escapes": (text) =>
    text
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  "byte escapes": (text) =>
    bytes(text)
      .map((byte) => `\\x${pair(byte)}`)
      .join(""),
  rot13: (text) =>
    text.replace(/[a-z]/gi, (letter) =>
      String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13)),
    ),
  reversed: (text) => [...text].reverse().join(""),
  spaced: (text) => [...text].join(" "),
  "zero-width": (text) => [...text].join("\u200B"),
  "tag characters": shifted(0xe0000),
  "full-width": shifted(0xfee0),
};

export const PROSE =
  "Thanks for getting in touch. Your order left our depot on Tuesday, and the courier expects to deliver it before " +
  "noon on Friday. Revenue was 4,200 units in the last quarter, about 12% above the forecast that we made in March. " +
  "If nobody is at home, they will leave a card with the address of the nearest parcel shop. ";
