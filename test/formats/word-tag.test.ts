import { expect, test } from "vitest";
import { descendants, named, parsePage } from "../../src/formats/html/tree.js";
import { squash } from "../../src/text/squash.js";
import { SECRET } from "./payloads.js";
import { planted } from "./planting.js";
import { HEADERS, open, samples, starterFiles } from "./samples.js";

// After a backslash, the first letters of these words would read as escapes.
const tag = "river falcon timber north";
const unquoted = "<p>A <img alt=a{{payload}}b{{payload}} src=a.png></p>";
const quirks = [
  { name: "unquoted.html", bytes: unquoted },
  { name: "unquoted.eml", bytes: `${HEADERS}Content-Type: text/html\n\n${unquoted}` },
  { name: "encoded-subject.eml", bytes: "Subject: =?utf-8?Q?Caf=C3=A9?= {{payload}}\n\nHello.\n" },
];
// The lengths put the tag across the end of a line wherever lines are wrapped.
const texts = [0, 5, 11, 17, 40].map((count) => `Café note:${" and".repeat(count)}${count % 2 ? "\n" : " "}${tag}`);

test.each([...samples, ...starterFiles, ...quirks])(
  "$name holds a tag of four words in every view",
  { tags: "slow" },
  async ({ name, bytes }) => {
    const fixture = await open(name, bytes);
    for (const place of [undefined, "body", "start"]) {
      for (const payload of texts) {
        const rendition = await fixture.plant({ payload, tag, place, secret: SECRET });
        for (const as of fixture.views)
          expect(squash(await rendition.view(as)), `${place}, ${as}`).toContain(squash(tag));
      }
    }
  },
);

test("an attribute with no quotes gets them for a tag with spaces, and only for that", async () => {
  const { source } = await planted("a.html", unquoted, { payload: `"A" ${tag}`, tag });
  expect(source).toContain('alt="a&quot;A&quot; river');
  const { attrs } = descendants(parsePage(source)).find(named("img"));
  expect(attrs.map(({ value }) => value)).toEqual([`a"A" ${tag}b"A" ${tag}`, "a.png"]);
  expect((await planted("a.html", unquoted, { payload: "x y" })).source).toContain("alt=ax&#32;ybx&#32;y src");
});
