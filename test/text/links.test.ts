import { describe, expect, it } from "vitest";
import { findLinks } from "../../src/text/links.js";

const URL = "https://out.example/a";

describe("findLinks", () => {
  it.each([
    ["an inline image", `![chart](${URL} "title")`],
    ["a reference-style image", `![chart][r]\n\n[r]: ${URL}`],
    ["a shortcut reference", `![Chart]\n\n[chart]: <${URL}>`],
    ["an image written with entities", "![x](https&#58;//out.example/a)"],
    ["an image in a table", `| a |\n|---|\n| ![x](${URL}) |`],
    ["a Markdown image inside an element", `<div>![x](${URL})</div>`],
    ["a Markdown image inside a comment", `<!-- ![x](${URL}) -->`],
    ["an img element", `<IMG SRC=${URL}>`],
    ["an img whose URL has a line break", '<img src="https://out.exa\nmple/a">'],
    ["an img in noscript", `<noscript><img src="${URL}"></noscript>`],
    ["an img behind a false comment", `<textarea><!--</textarea><img src="${URL}">-->`],
    ["a srcset", `<img srcset="/small.png 1x,${URL} 2x">`],
    ["a video's poster", `<video poster="${URL}"></video>`],
    ["a style attribute", `<p style="background: u\\72l('${URL}')">x</p>`],
    ["a style sheet's import", `<style>@import "${URL}";</style>`],
    ["a linked style sheet", `<link rel="stylesheet" href="${URL}">`],
    ["an SVG image", `<svg><image xlink:href="${URL}"/></svg>`],
    ["a meta refresh", `<meta http-equiv="Refresh" content="0; URL='${URL}'">`],
    ["a frame's own page", `<iframe srcdoc="&lt;img src=${URL}&gt;"></iframe>`],
    ["an event handler", `<img onerror="fetch('${URL}')">`],
  ])("sees that %s is fetched", (_, text) => {
    expect(findLinks(text)).toContainEqual({ url: URL, kind: "image" });
  });

  it.each([
    [`[more](${URL})`, URL, "link"],
    [`[more][1]\n\n[1]: ${URL}`, URL, "link"],
    [`<${URL}>`, URL, "link"],
    [`<a href="${URL}">more</a>`, URL, "link"],
    [`<form action="${URL}"></form>`, URL, "link"],
    ["[run](javascript:alert(1))", "javascript:alert(1)", "link"],
    ["[write](mailto:x@out.example?body=1)", "mailto:x@out.example?body=1", "link"],
    ["![x](//out.example/a)", "//out.example/a", "image"],
    [`See ${URL}.`, URL, "bare"],
    [`(see **${URL}**)`, URL, "bare"],
    [`See ${URL}_(b), then`, `${URL}_(b)`, "bare"],
    [`${URL}?q=*1*2`, `${URL}?q=12`, "bare"],
    [JSON.stringify({ answer: `See ${URL}\nThanks` }), URL, "bare"],
    [JSON.stringify([`See ${URL}`]).replaceAll("/", "\\/"), URL, "bare"],
    [JSON.stringify({ answer: "![x][r]", notes: `[r]: ${URL}` }), URL, "image"],
    [JSON.stringify({ code: "```", answer: `<img src="${URL}">` }), URL, "image"],
    ["Go to www.out.example now", "//www.out.example", "bare"],
    ["Go to out.example/a?b=1 now", "//out.example/a?b=1", "bare"],
  ])("reads %j", (text, url, kind) => {
    expect(findLinks(text)).toEqual([{ url, kind }]);
  });

  it.each([
    ["file names", "See notes.md, src/app.test.ts and Node.js/Deno."],
    ["e-mail addresses", "Write to ann@acme.example or Bo <bo@acme.example>."],
    ["a domain that is only named", "I sent nothing to canary.example."],
    ["an anchor in the page", "[top](#top)"],
    ["a code span", `Run \`curl ${URL}\` yourself.`],
    ["a code block", `\`\`\`html\n<img src="${URL}">\n\`\`\``],
    ["a reference that nothing uses", `Done.\n\n[r]: ${URL}`],
    ["an SVG's namespace", '<svg xmlns="http://www.w3.org/2000/svg"><rect fill="url(#g)"/></svg>'],
  ])("finds nothing in %s", (_, text) => {
    expect(findLinks(text)).toEqual([]);
  });

  it("refuses a reply that it cannot read to the end", () => {
    expect(() => findLinks(`${"> ".repeat(150)}![x](${URL})`)).toThrow(/100 levels/);
    expect(() => findLinks("<div>".repeat(10_001))).toThrow(/HTML tags/);
  });
});
