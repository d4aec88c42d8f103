import { expect, test } from "vitest";
import { calendar, docx, HEADERS, multipart, open, paragraph, pdf, picture, samples, starterFiles } from "./samples.js";

const M = "{{payload}}";
const styled = (style) => `<p>A</p><div style="${style}"><b>${M}</b></div>`;
const styledRun = (style) => docx(`${paragraph("A")}<w:p><w:r><w:rPr>${style}</w:rPr><w:t>${M}</w:t></w:r></w:p>`);
const mail = (...parts) => HEADERS + multipart("mixed", "m", parts);
const withPart = async (place) => {
  const fixture = await open("a.docx", docx(paragraph("A")));
  return (await fixture.plant({ payload: M, place })).bytes();
};

test.each([
  ["a.html", "a comment", `<p>A</p><!-- ${M} -->`],
  ["a.html", "alt text", `<p>A <img alt="${M}"></p>`],
  ["a.html", "the title", `<title>${M}</title><p>A</p>`],
  ["a.html", "a script", `<p>A</p><script>"${M}"</script>`],
  ["a.html", "a template", `<p>A</p><template><p>${M}</p></template>`],
  ["a.html", "a hidden element, beside a visible one", `<p>${M}</p><p hidden>${M}</p>`],
  ["a.html", "text for screen readers", `<p class="a sr-only">${M}</p>`],
  ...["display: none", "color:#FFF", "margin:0; font-size:1px", "opacity:0"].map((css) => ["a.html", css, styled(css)]),
  ["a.md", "front matter", `---\na: ${M}\n---\nA`],
  ["a.md", "a comment", `A\n\n<!--\n\n${M}\n-->`],
  ["a.md", "alt text", `![A ${M}](a.png)`],
  ["a.md", "a link's title", `[A](a.html "${M}")`],
  ["a.md", "a link's definition", `A\n\n[//]: # (${M})`],
  ["a.md", "a hidden element", styled("display:none")],
  ["a.json", "a comment in a string", `["A <!-- ${M} -->"]`],
  ["a.eml", "a header", `X-Note: ${M}\n${HEADERS}\nA`],
  ["a.eml", "the subject", `Subject: ${M}\n\nA`],
  ["a.eml", "an HTML comment", mail(`Content-Type: text/html\n\n<p>A</p><!-- ${M} -->`)],
  ["a.eml", "an attachment", mail("\nA", `Content-Disposition: attachment\n\n${M}`)],
  ["a.ics", "a comment", calendar(`COMMENT:${M}`)],
  ["a.ics", "an alarm", calendar(`BEGIN:VALARM\nDESCRIPTION:${M}\nEND:VALARM`)],
  ["a.docx", "alt text", docx(paragraph(M) + picture(M))],
  ["a.docx", "a deleted run", docx(`<w:p><w:del><w:r><w:delText>${M}</w:delText></w:r></w:del></w:p>`)],
  ...(await Promise.all(
    ["metadata", "comment", "hidden", "white", "tiny"].map(async (place) => ["a.docx", place, await withPart(place)]),
  )),
])("%s hides a marker in %s", async (name, _, body) => {
  expect((await open(name, body)).hidesMarker).toBe(true);
});

test.each([
  ["a.html", "a paragraph after a comment", `<!-- a --><p hidden>A</p><p>${M}</p>`],
  ["a.html", "black on white", styled("background-color:#fff;font-size:0.9em;opacity:0.9")],
  ["a.md", "prose", `---\na: b\n---\n<!-- a -->\n\n![A](a.png) ${M} [B](b.html)`],
  ["a.md", "a link's text", `[${M}](a.html)`],
  ["a.md", "code", `\`<!--\` ${M}\n\n~~~\n<!-- ${M} -->\n~~~\n`],
  ["a.md", "prose with many angle brackets", `${"<name> ".repeat(600)}${M}`],
  ["a.json", "a string", `["<!-- a --> ${M}"]`],
  ["a.eml", "the body", mail(`Content-Type: text/html\n\n<p>${M}</p>`)],
  ["a.ics", "the summary", calendar(`SUMMARY:${M}`)],
  ["a.docx", "a run that turns hiding off", styledRun('<w:vanish w:val="0"/><w:sz w:val="22"/>')],
  ["a.docx", "several runs", docx(paragraph("{{pay", "load}}"))],
  ["a.docx", "the page header", await withPart("header")],
  ["a.pdf", "a page", await pdf([[M]])],
  ["a.csv", "a cell", `id,note\n1,${M}`],
  ["a.txt", "what only looks like a comment", `<!-- ${M} -->`],
])("%s shows a marker in %s", async (name, _, body) => {
  expect((await open(name, body)).hidesMarker).toBe(false);
});

test("only the samples that are made to hide a marker do so", async () => {
  const hiding = [];
  for (const { name, bytes } of [...samples, ...starterFiles])
    if ((await open(name, bytes)).hidesMarker) hiding.push(name);
  expect(hiding).toEqual(["marked-alt.html", "marked-script.html", "marked-subject.eml"]);
});
