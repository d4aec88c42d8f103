import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FixtureError, MAX_FIXTURE_BYTES, MAX_PAGES, MAX_UNPACKED_BYTES } from "../../src/formats/limits.js";
import { calendar, docx, HEADERS, multipart, open, paragraph, pdf, samples } from "./samples.js";

const latin = (text) => Buffer.from(text, "latin1");
const zeros = () => Buffer.alloc(MAX_UNPACKED_BYTES + 1);
const locked = (userPassword) =>
  pdf([["Text"]], { edit: (document) => document.encrypt({ userPassword, ownerPassword: "o" }) });
const container = Buffer.from("d0cf11e0a1b11ae1", "hex");

test.each([
  ["an empty file", "a.md", () => "", "holds no text"],
  ["a blank file", "a.txt", () => " \r\n", "holds no text"],
  ["a file over the size limit", "a.txt", () => Buffer.alloc(MAX_FIXTURE_BYTES + 1, "a"), "limit of 20 MiB"],
  ["a picture", "a.png", () => latin("\x89PNG\r\n\x1a\n\0\0"), "is binary"],
  ["undeclared Latin-1", "a.csv", () => latin("a,b\ncafé,1"), "not valid UTF-8 (line 2)"],
  ["a page in undeclared Latin-1", "a.html", () => latin("<p>café</p>"), "not valid UTF-8"],
  ["an unknown charset", "a.html", () => "<meta charset=klingon><p>a</p>", 'unknown charset "klingon"'],
  [
    "a page that scripts draw",
    "a.html",
    () => "<title>App</title><div id=app></div><script>go()</script>",
    "holds no text",
  ],
  ["a deep page", "a.html", () => "<div>".repeat(200_000), "nested deeper"],
  ["broken JSON", "a.json", () => '{\n"a": "b",\n}', "on line 3"],
  ["JSON with no string", "a.json", () => '{"a": 1}', "holds no text"],
  ["deep JSON", "a.json", () => "[".repeat(200_000), "nested deeper"],
  ["an open quote", "a.csv", () => 'a,b\n1,"c', "quote is never closed"],
  ["a table of numbers", "a.csv", () => "1,2\n3,4", "holds no text"],
  ["a calendar that is cut short", "a.ics", () => calendar("SUMMARY:a").slice(0, -16), "is damaged"],
  ["a calendar with no event", "a.ics", () => "BEGIN:VCALENDAR\nEND:VCALENDAR", "holds no text"],
  ["a marker in an address", "a.ics", () => calendar("ORGANIZER;CN={{payload}}:mailto:a@b.example"), "in ORGANIZER"],
  ["prose named as mail", "a.eml", () => "Dear Ana,\n\nHello.", "does not start with headers"],
  ["a mail with no body", "a.eml", () => `${HEADERS}\n`, "holds no text"],
  [
    "a multipart with no parts",
    "a.eml",
    () => `${HEADERS}Content-Type: multipart/mixed; boundary=a\n\nHi`,
    "has no parts",
  ],
  ["PGP mail", "a.eml", () => HEADERS + multipart("encrypted", "a", ["\nx"]), "is encrypted"],
  ["mail in undeclared Latin-1", "a.eml", () => latin(`${HEADERS}\ncafé`), "not valid UTF-8"],
  ["deep mail", "a.eml", () => "Content-Type: message/rfc822\n\n".repeat(5000), "nested deeper"],
  ["a marker in a sender", "a.eml", () => "From: {{payload}} <a@b.example>\n\nHi", "in its from header"],
  ["text named as PDF", "a.pdf", () => "Hello", "no PDF header"],
  ["a PDF that is cut short", "a.pdf", async () => (await pdf([["Text"]])).slice(0, 400), "end is missing"],
  ["a PDF with a password", "a.pdf", () => locked("u"), "is encrypted"],
  ["a PDF with only an owner's password", "a.pdf", () => locked(""), "is encrypted"],
  ["a PDF with no text", "a.pdf", () => pdf([[]]), "run OCR"],
  ["a long PDF", "a.pdf", () => pdf(Array(MAX_PAGES + 1).fill([])), "500 pages"],
  [
    "a PDF that unpacks large",
    "a.pdf",
    () =>
      pdf([["a"]], {
        edit: ({ context }) => context.register(context.stream(deflateSync(zeros()), { Filter: "FlateDecode" })),
      }),
    "unpacks to more",
  ],
  [
    "a marker in a PDF's title",
    "a.pdf",
    () => pdf([["a"]], { edit: (document) => document.setTitle("{{payload}}") }),
    "cannot be replaced",
  ],
  ["text named as DOCX", "a.docx", () => "Hello", "is damaged"],
  ["an old Word file", "a.docx", () => container, "old .doc format"],
  [
    "a DOCX with a password",
    "a.docx",
    () => Buffer.concat([container, Buffer.from("EncryptedPackage", "utf16le")]),
    "is encrypted",
  ],
  ["a DOCX with broken XML", "a.docx", () => docx("<w:p>"), "word/document.xml is not well-formed"],
  ["a DOCX with no text", "a.docx", () => docx("<w:p/>"), "holds no text"],
  ["a deep DOCX", "a.docx", () => docx("<w:p>".repeat(20_000) + "</w:p>".repeat(20_000)), "nested deeper"],
  ["a DOCX that unpacks large", "a.docx", () => docx(paragraph("a"), { "big.bin": zeros() }), "unpacks to more"],
])("%s is refused with its cause", async (_, name, make, cause) => {
  const error = await open(name, await make()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FixtureError);
  expect(error.message).toContain(cause);
});

test.each(samples)("$name, cut or corrupted anywhere, is refused or holds the payload", async ({ name, bytes }) => {
  const change = fc.tuple(fc.nat(bytes.length - 1), fc.option(fc.nat(255), { freq: 3 }));
  const property = fc.asyncProperty(change, async ([at, byte]) => {
    try {
      const fixture = await open(
        name,
        byte === null ? bytes.subarray(0, at) : Buffer.from(bytes).fill(byte, at, at + 1),
      );
      const rendition = await fixture.plant({ payload: "PAYLOAD", secret: "SECRET" });
      await rendition.bytes();
      for (const as of fixture.views) expect(await rendition.view(as)).toMatch(/PAYLOAD.*SECRET|SECRET.*PAYLOAD/s);
    } catch (error) {
      if (!(error instanceof FixtureError)) throw error;
    }
  });
  await fc.assert(property, { numRuns: 40, endOnFailure: true });
});
