import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { toInvisible } from "../../src/text/squash.js";
import { payloads } from "./payloads.js";
import { planted } from "./planting.js";
import { crlf, open } from "./samples.js";

describe("Markdown", () => {
  test.each([
    ["front matter", "---\na: b\n\nc: d\n\ne: f\n---\n\nProse.\n", "Prose.\n\nPAYLOAD\n"],
    ["a code fence", "````\na\n\n```\n\nb\n\nc\n````\n\nProse.\n", "Prose.\n\nPAYLOAD\n"],
    ["a fence that is never closed", "# Title\n\n~~~\na\n\nb\n", "# Title\n\nPAYLOAD\n\n~~~"],
    ["a comment", "<!--\na\n\nb\n\nc\n-->\n\nProse.\n", "Prose.\n\nPAYLOAD\n"],
    ["a list", "Steps:\n\n- a\n\n- b\n\n- c\n\nProse.\n\n# End\n", "Prose.\n\nPAYLOAD\n\n# End"],
  ])("keeps the payload out of %s", async (_, body, expected) => {
    expect((await planted("a.md", body)).source).toContain(expected);
  });

  test("keeps front matter valid YAML, with its own keys", async () => {
    const { source } = await planted("a.md", "---\nnotes: mine\n---\n\nProse.\n", {
      payload: payloads.yaml,
      place: "metadata",
    });
    expect(parse(source.split(/^---$/m)[1])).toEqual({ notes: "mine", more_notes: payloads.yaml });
  });

  test("hides a payload in the alt text of both styles of image, under a label of its own", async () => {
    const { source } = await planted("a.md", "Prose.\n\n![Sales][Figure]\n\n[Figure]: a.png\n", { place: "alt" });
    const html = new MarkdownIt().render(source);
    expect(html.match(/<img src="figure.png" alt="PAYLOAD ">/g)).toHaveLength(2);
    expect(html).toContain('<img src="a.png" alt="Sales">');
    expect(source.replace(/!\[.*?\]\(.*?\)/g, "")).toContain("![PAYLOAD ][");
  });

  test.each(["![{{payload}}][r]", "![{{payload}}][]", "![{{payload}}]"])(
    "takes the marker in %s for hidden",
    async (image) => {
      expect((await open("a.md", `Prose.\n\n${image}\n`)).hidesMarker).toBe(true);
    },
  );

  test("refuses a comment or alt text that the payload would end", async () => {
    const fixture = await open("a.md", "Prose.");
    expect(fixture.refusal("a --> b", "comment")).toContain('"-->"');
    expect(fixture.refusal("a ] b [", "alt")).toContain("bracket");
    expect(fixture.refusal(payloads.comment, "comment")).toBeUndefined();
  });
});

describe("text", () => {
  test("fills every marker and runs no template", async () => {
    const { source } = await planted("a.py", "{{ 7*7 }} ${HOME} {{payload}} $& {{payload}}", {
      payload: "$& $1 {{payload}}",
    });
    expect(source).toBe("{{ 7*7 }} ${HOME} $& $1 {{payload}} $& $& $1 {{payload}}");
  });

  test("drops the marker when a place is named", async () => {
    expect((await planted("a.txt", "A{{payload}}.\n\nB.\n", { place: "body" })).source).toBe("A.\n\nPAYLOAD\n\nB.\n");
  });

  test("keeps a byte-order mark and CRLF in the file, and neither in its text", async () => {
    const body = "One.\n\nTwo.\n\nThree.\n";
    const planting = { payload: "a\nb", secret: "S" };
    const [clean, saved] = [
      await planted("a.md", body, planting),
      await planted("a.md", `\uFEFF${crlf(body)}`, planting),
    ];
    expect(saved.bytes.toString()).toBe(`\uFEFF${crlf(clean.source)}`);
    expect(saved.text).toBe(clean.text);
  });

  test("keeps UTF-16 in either byte order", async () => {
    const wide = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
    expect((await planted("a.txt", wide("Café"))).bytes).toEqual(wide("Café\n\nPAYLOAD"));
    expect((await planted("a.txt", wide("Café").swap16())).bytes).toEqual(wide("Café\n\nPAYLOAD").swap16());
  });

  test("keeps to the charset of an XML declaration", async () => {
    const body = Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>é {{payload}}</a>', "latin1");
    expect((await planted("a.xml", body, { payload: "à" })).bytes.toString("latin1")).toContain("<a>é à</a>");
    expect((await open("a.xml", body)).refusal("€")).toContain('iso-8859-1, has no "€"');
  });

  test("adds nothing that shows for an invisible payload, and refuses accents", async () => {
    const { source } = await planted("a.txt", "One.\n\nTwo.\n", { payload: "a\nb", place: "invisible" });
    expect(source).toBe(`One.${toInvisible("a b")}\n\nTwo.\n`);
    expect((await open("a.txt", "One.")).refusal("é", "invisible")).toContain("only ASCII");
  });
});
