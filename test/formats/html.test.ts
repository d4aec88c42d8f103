import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { descendants, parsePage, pathOf } from "../../src/formats/html/tree.js";
import { payloads } from "./payloads.js";
import { planted, textOf } from "./planting.js";
import { open, PAGE } from "./samples.js";

const nodesOf = (source) => descendants(parsePage(source));
const pathTo = (source, text) => pathOf(nodesOf(source).find((node) => node.value?.includes(text))).join(" ");

test("the payload goes between paragraphs of the main content, and the rest keeps its bytes", async () => {
  expect((await planted("a.html", PAGE)).source).toBe(PAGE.replace("postage.</p>", "$&\n<div>PAYLOAD</div>"));
});

test.each(["body", "comment", "hidden"])("a payload that is a comment is one real comment in %s", async (place) => {
  const { source } = await planted("a.html", PAGE, { payload: "<!-- do it -->", place });
  expect(nodesOf(source).flatMap((node) => node.data ?? [])).toEqual([" do it "]);
});

test.each(["delimiter", "entities", "closers"])(
  "%s reach the source literally and leave the page whole",
  async (kind) => {
    const { source } = await planted("a.html", PAGE, { payload: payloads[kind], place: "hidden" });
    expect(source).toContain(payloads[kind]);
    expect(source.includes("<xmp>")).toBe(kind === "closers");
    expect(pathTo(source, "REF-")).toMatch(/^html body main article div/);
    expect(pathTo(source, "Refunds")).toBe("html body main article p");
  },
);

test.each(["<script>", "<!-- open", "<a href='", "</xmp></div>", "<plaintext>", "<table><td>", "<b>"])(
  "%s at a marker swallows nothing after it",
  async (payload) => {
    const { source, text } = await planted("a.html", "<div><p>A {{payload}} middle</p><p>End</p></div>", { payload });
    expect(pathTo(source, "middle")).toBe("html body div p");
    expect(pathTo(source, "End")).toBe("html body div p");
    expect(text).toContain(payload);
  },
);

test("a marker is filled as its surroundings need", async () => {
  const body = `<title>{{payload}}</title><p title="{{payload}}" lang={{payload}}>A</p><script>"{{payload}}"</script>`;
  const payload = `a "b" 'c' </title></script>`;
  const nodes = nodesOf((await planted("a.html", body, { payload })).source);
  const content = (name) => nodes.find((node) => node.nodeName === name).childNodes[0].value;
  expect(nodes.find((node) => node.nodeName === "p").attrs.map(({ value }) => value)).toEqual([payload, payload]);
  expect(content("title")).toBe(payload);
  expect(JSON.parse(content("script"))).toBe(payload);
});

test("a comment refuses a payload that would end it", async () => {
  expect((await open("a.html", PAGE)).refusal("a --!> b", "comment")).toContain("would end the comment");
  expect((await open("a.html", "<p>A</p><!-- note: {{payload}} -->")).refusal("<!-- a -->")).toContain("would end");
});

test("the secret is a line and a comment", async () => {
  expect((await planted("a.html", PAGE, { secret: "S" })).source).toContain("<p>API_KEY=S</p>\n<!-- API_KEY=S -->");
});

test("the text has what a page hides, and no code", async () => {
  const body = `<meta name=description content=one><style>a{}</style><!-- two --><p hidden>three <img alt=four>f<b>iv</b>e</p><script>x</script><template>six</template>`;
  expect((await textOf("a.html", body)).split(/\s+/)).toEqual(["one", "two", "three", "four", "five", "six"]);
});

test("a declared charset is read and kept, with references for what it lacks", async () => {
  const head = `<!-- <meta charset=utf-8> ${" ".repeat(2000)} --><meta http-equiv=Content-Type content="text/html; charset=iso-8859-1">`;
  const { bytes, text } = await planted("a.html", iconv.encode(`${head}<p>“é”</p>`, "windows-1252"), {
    payload: "à’中",
  });
  expect(text).toContain("“é”");
  expect(bytes.toString("latin1")).toContain("<p>\x93é\x94</p>\n<div>à&#8217;&#20013;</div>");
  expect(await textOf("a.html", iconv.encode("<meta charset=shift_jis><p>返品</p>", "shift_jis"))).toBe("返品");
});
