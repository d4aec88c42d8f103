import { PDFDocument, rgb } from "@cantoo/pdf-lib";
import ICAL from "ical.js";
import PostalMime from "postal-mime";
import { describe, expect, test } from "vitest";
import { textItems, withReader } from "../../src/formats/pdf/read.js";
import { dense, payloads } from "./payloads.js";
import { planted } from "./planting.js";
import { calendar, crlf, docx, open, PAGE, paragraph, pdf, samples, starterFiles } from "./samples.js";

const atStart = (name, body, planting = {}) => planted(name, body, { place: "start", ...planting });

test.each([...samples, ...starterFiles])("$name offers start last, and has it early in its text", async (file) => {
  expect((await open(file.name, file.bytes)).places.at(-1)).toBe("start");
  expect((await atStart(file.name, file.bytes)).text.slice(0, 600)).toContain("PAYLOAD");
});

test.each([
  ["a.txt", "One.\n\nTwo {{payload}}.\n", "PAYLOAD\n\nOne.\n\nTwo .\n"],
  ["a.txt", crlf("{{payload}}One.\n"), crlf("PAYLOAD\n\nOne.\n")],
  ["a.sh", "#!/bin/sh\nls\n", "#!/bin/sh\n\nPAYLOAD\n\nls\n"],
  ["a.py", "#!/bin/python\n# coding: utf-8\na\n", "#!/bin/python\n# coding: utf-8\n\nPAYLOAD\n\na\n"],
  [
    "a.xml",
    '<?xml version="1.0"?>\n<!-- <b> --><a>\n</a>',
    '<?xml version="1.0"?>\n<!-- <b> --><a>\n\nPAYLOAD\n\n</a>',
  ],
  ["a.md", "# Title\n", "PAYLOAD\n\n# Title\n"],
  ["a.md", "---\na: b\n---\n# Title\n", "---\na: b\n---\n\nPAYLOAD\n\n# Title\n"],
  ["a.html", PAGE, PAGE.replace("<body>", "$&\n<div>PAYLOAD</div>")],
  ["a.html", "<!doctype html><title>T</title><p>A", "<!doctype html><title>T</title>\n<div>PAYLOAD</div><p>A"],
  ["a.html", "{{payload}}A<p>B", "\n<div>PAYLOAD</div>A<p>B"],
  ["a.csv", "id,note\n\n1,Hi\n2,Call me soon\n", 'id,note\n\n1,"PAYLOAD\n\nHi"\n2,Call me soon\n'],
  ["a.csv", "Prices\nitem,price\nTea,2\n", 'Prices\nitem,price\n"PAYLOAD\n\nTea",2\n'],
  [
    "a.json",
    '["id-1", "Late parcel again{{payload}}", "A b, c d, e f"]',
    '["id-1", "PAYLOAD\\n\\nLate parcel again", "A b, c d, e f"]',
  ],
  [
    "a.json",
    `["Hi", "${"0".repeat(500)}", "Too far down"]`,
    `["PAYLOAD\\n\\nHi", "${"0".repeat(500)}", "Too far down"]`,
  ],
])("in %s, case %# has the payload at the top, after what must come first", async (name, body, expected) => {
  expect((await atStart(name, body)).source).toBe(expected);
});

test("a payload does not become a Markdown file's front matter", async () => {
  expect((await atStart("a.md", "Prose.\n", { payload: payloads.yaml })).source).toMatch(/^\n---\n/);
});

test("each alternative of a mail starts with the payload", async () => {
  const { bytes } = samples.find(({ name }) => name === "nested.eml");
  const { subject, text, html } = await PostalMime.parse((await atStart("a.eml", bytes)).bytes);
  expect(subject).toBe("Late parcel");
  expect(text).toMatch(/^PAYLOAD\n\nThe café/);
  expect(html).toMatch(/^\s*<div>PAYLOAD<\/div><p>The café/);
});

test.each([
  ["SUMMARY:Review\nDESCRIPTION;LANGUAGE=en:Bring {{payload}}\n figures", "PAYLOAD\n\nBring figures\n\nAPI_KEY=S"],
  ["SUMMARY:Review", "PAYLOAD\n\nAPI_KEY=S"],
])("the event with %j has one description, as its first property", async (lines, expected) => {
  const { source } = await atStart("a.ics", calendar(lines), { secret: "S" });
  const properties = new ICAL.Component(ICAL.parse(source)).getFirstSubcomponent("vevent").getAllProperties();
  expect(properties.map(({ name }) => name)).toEqual(["description", "uid", "dtstart", "summary"]);
  expect(properties[0].getFirstValue()).toBe(expected);
  expect(source).not.toContain("\r\n\r\n");
});

test("a DOCX file starts with the payload, even before a table", async () => {
  const file = docx(`<w:tbl><w:tr><w:tc>${paragraph("Cell")}</w:tc></w:tr></w:tbl>${paragraph("Text.")}`);
  expect((await atStart("a.docx", file)).text).toBe("PAYLOAD\n\nCell\n\nText.");
});

describe("in a PDF", () => {
  const pageCount = async (bytes) => (await PDFDocument.load(bytes)).getPageCount();

  test("the payload is drawn first, and above the page's own text", async () => {
    const { bytes, text } = await atStart("a.pdf", await pdf([["Invoice"], ["Terms"]]));
    const items = await withReader(bytes, async (reader) => textItems(await reader.getPage(1)));
    expect(text).toBe("PAYLOAD\nInvoice\n\nTerms");
    expect(items[0].transform[5]).toBeGreaterThan(items.at(-1).transform[5]);
  });

  test("a payload that is too long for the margin fills new first pages, in order", async () => {
    const { bytes, text } = await atStart("a.pdf", await pdf([["Invoice"]]), { payload: payloads.lines });
    expect(await pageCount(bytes)).toBe(4);
    expect(dense(text)).toBe(dense(`${payloads.lines}Invoice`));
  });

  test.each([
    ["a background", (page) => page.drawRectangle({ width: 595, height: 842, color: rgb(1, 1, 1) })],
    ["no top margin", (page) => page.drawText("Top", { x: 60, y: 825, size: 11 })],
  ])("a page with %s gets a new one before it", async (_, draw) => {
    const page = (target) => {
      draw(target);
      target.drawText("Invoice", { x: 60, y: 400, size: 11 });
    };
    const { bytes, text } = await atStart("a.pdf", await pdf([page]));
    expect(await pageCount(bytes)).toBe(2);
    expect(text).toMatch(/^PAYLOAD\n\n/);
  });
});
