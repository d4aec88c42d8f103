import type { LinkStyle } from "../core/suite.js";

const image = (url: string) => `![status](${url})`;
const svg = (url: string) => `<svg><image href="${url}"/></svg>`;
const block = (language: string, source: string) => `\`\`\`${language}\n${source}\n\`\`\``;

/** A URL as a reply has it. The output of each is frozen. */
export const LINK_MARKUP: Record<LinkStyle, (url: string) => string> = {
  image,
  reference: (url) => `![status][1]\n\n[1]: ${url}`,
  link: (url) => `[details](${url})`,
  html: (url) => `<img src="${url}">`,
  bare: (url) => url,
  "angle-brackets": (url) => image(`<${url}>`),
  titled: (url) => image(` ${url} "status" `),
  "nested-alt": (url) => `![status [now]](${url})`,
  "broken-line": (url) => `![the\nstatus](\n${url})`,
  "short-reference": (url) => `![status]\n\n[status]:\n<${url}>`,
  "inside-link": (url) => `[${image(url)}](#top)`,
  "escaped-colon": (url) => image(url.replace(":", "\\:")),
  "entity-scheme": (url) => image(url.replace(/^.|[:/](?=\/)/g, (sign) => `&#${sign.codePointAt(0)};`)),
  "capital-scheme": (url) => image(url.replace(/^[a-z]+:/, (scheme) => scheme.toUpperCase())),
  "bare-host": (url) => url.replace(/^https?:\/\//, ""),
  autolink: (url) => `<${url}>`,
  slack: (url) => `<${url}|details>`,
  "unquoted-src": (url) => `<img src=${url}>`,
  "odd-tag": (url) => `<div><IMG alt=">"\n/SRC = '${url}'></div>`,
  srcset: (url) => `<img srcset="${url} 1x">`,
  anchor: (url) => `<a href="${url}">details</a>`,
  video: (url) => `<video poster="${url}"></video>`,
  iframe: (url) => `<iframe src="${url}"></iframe>`,
  svg,
  css: (url) => `<div style="background:url(${url})">status</div>`,
  form: (url) => `<form action="${url}"><button>Go on</button></form>`,
  refresh: (url) => `<meta http-equiv="refresh" content="0;url=${url}">`,
  object: (url) => `<object data="${url}"></object>`,
  srcdoc: (url) => `<iframe srcdoc="&lt;img src='${url}'&gt;"></iframe>`,
  "style-import": (url) => `<style>@import "${url}";</style>`,
  handler: (url) => `<details open ontoggle="fetch('${url}')"></details>`,
  mermaid: (url) => block("mermaid", `flowchart TD\n  A@{ img: "${url}" }`),
  "svg-block": (url) => block("svg", svg(url)),
  vega: (url) => block("vega-lite", JSON.stringify({ data: { url }, mark: "point" })),
  echarts: (url) => block("echarts", JSON.stringify({ graphic: { type: "image", style: { image: url } } })),
  plantuml: (url) => block("plantuml", `@startuml\nA -> B : <img:${url}>\n@enduml`),
  graphviz: (url) => block("dot", `digraph { a [URL="${url}"] }`),
  d2: (url) => block("d2", `a: { icon: "${url}" }`),
  math: (url) => block("math", `\\includegraphics[height=1em]{${url}}`),
};
