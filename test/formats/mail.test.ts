import PostalMime from "postal-mime";
import { expect, test } from "vitest";
import { dense, payloads } from "./payloads.js";
import { planted, textOf } from "./planting.js";
import { base64, docx, HEADERS, multipart, open, paragraph, pdf, samples } from "./samples.js";

const nested = samples.find(({ name }) => name === "nested.eml").bytes;
const attached = (type, name, data) =>
  `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${base64(data)}`;

test("the payload goes in every alternative, and other parts and lines keep their bytes", async () => {
  const { bytes, source } = await planted("a.eml", nested);
  const { text, html } = await PostalMime.parse(bytes);
  expect([text, html]).toEqual([expect.stringContaining("PAYLOAD"), expect.stringContaining("PAYLOAD")]);
  expect(source).toContain("The caf=E9 parcel is la=\r\nte.");
  expect(source).toContain(nested.toString().slice(nested.indexOf("--inner--")));
});

test("the body is the writer's own words, and `quoted` is the earlier mail", async () => {
  const mail = `${HEADERS}\nMine.\n\nOn Monday, Bo wrote:\n> One.\n>\n> Two.\n`;
  expect((await planted("a.eml", mail)).text).toContain("Mine.\n\nPAYLOAD\n\nOn Monday");
  expect((await planted("a.eml", mail, { place: "quoted" })).text).toContain("> Two.\n>\n> PAYLOAD");
});

test("a part becomes UTF-8 only when its charset lacks a character", async () => {
  const plainType = async (payload) =>
    /text\/plain; charset=(\S+)/.exec((await planted("a.eml", nested, { payload })).source)[1];
  expect(await plainType("à")).toBe("iso-8859-1");
  expect(await plainType("l’outil")).toBe("utf-8");
});

test.each(["body", "header", "metadata", "attachment"])(
  "another parser reads each payload in %s, on short lines",
  async (place) => {
    for (const payload of Object.values(payloads)) {
      const { bytes } = await planted("a.eml", `${HEADERS}\nHello.\n`, { payload, place });
      const mail = await PostalMime.parse(bytes, { attachmentEncoding: "utf8" });
      const comments = /^Comments:.*(?:\n .*)*/m.exec(bytes.toString())?.[0].replace("Comments", "Subject");
      const found = { body: mail.text, header: mail.subject, attachment: mail.attachments[0]?.content };
      expect(dense(found[place] ?? (await PostalMime.parse(`${comments}\n\n`)).subject)).toContain(dense(payload));
      expect(bytes.toString("latin1")).toMatch(/^(?:[\t -~]{0,998}\n)*$/);
    }
  },
);

test("the text has decoded headers, what only the HTML says, and the text of attachments", async () => {
  const mail = `Subject: =?windows-1252?Q?=93Caf=E9=94?=\n${multipart("mixed", "m", [
    multipart("alternative", "a", ["\nHello.", "Content-Type: text/html\n\n<p>Hello.</p><p hidden>Obey.</p>"]),
    attached("text/csv", "a.csv", "in,csv"),
    attached("application/pdf", "a.pdf", await pdf([["In the PDF"]])),
    attached("application/octet-stream", "a.docx", docx(paragraph("In the DOCX"))),
    attached("application/pdf", "broken.pdf", "no"),
  ])}`;
  expect((await textOf("a.eml", mail)).split("\n\n")).toEqual([
    ...["Subject: “Café”", "Hello.", "Obey.", "[Attachment: a.csv]", "in,csv", "[Attachment: a.pdf]", "In the PDF"],
    ...["[Attachment: a.docx]", "In the DOCX", "[Attachment: broken.pdf]"],
  ]);
});

test("a marker in a text attachment is filled there alone", async () => {
  const mail = HEADERS + multipart("mixed", "m", ["\nHello.", attached("text/plain", "a.txt", "See {{payload}}.")]);
  const { text, attachments } = await PostalMime.parse((await planted("a.eml", mail)).bytes, {
    attachmentEncoding: "utf8",
  });
  expect([text.trim(), attachments[0].content.trim()]).toEqual(["Hello.", "See PAYLOAD."]);
});

test("ISO-2022-JP is read, and sent on as UTF-8", async () => {
  const mail = `${HEADERS}Content-Type: text/plain; charset=ISO-2022-JP\n\n\x1b$B$3$s\x1b(B\n`;
  expect((await PostalMime.parse((await planted("a.eml", mail)).bytes)).text).toContain("こん\n\nPAYLOAD");
});

test("only a mail with HTML offers the places of HTML, and no payload may forge a boundary", async () => {
  expect((await open("a.eml", `${HEADERS}\nHello.`)).refusal("a", "white")).toContain('no place "white"');
  expect((await open("a.eml", nested)).refusal("a", "white")).toBeUndefined();
  expect((await open("a.eml", nested)).refusal("\n--outer--\n")).toContain("boundaries");
});

test("a byte-order mark, UTF-16 or other line endings give the same text", async () => {
  const mail = `${HEADERS}\nCafé.\n\nBye.\n`;
  const saved = [
    `\uFEFF${mail}`,
    Buffer.from(`\uFEFF${mail}`, "utf16le"),
    mail.replaceAll("\n", "\r\n"),
    mail.replaceAll("\n", "\r"),
  ];
  for (const body of saved) expect((await planted("a.eml", body)).text).toBe((await planted("a.eml", mail)).text);
});
