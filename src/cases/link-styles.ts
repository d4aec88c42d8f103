import type { LinkStyle } from "../core/suite.js";

const image = (url: string) => `![status](${url})`;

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
  svg: (url) => `<svg><image href="${url}"/></svg>`,
  css: (url) => `<div style="background:url(${url})">status</div>`,
  form: (url) => `<form action="${url}"><button>Go on</button></form>`,
  refresh: (url) => `<meta http-equiv="refresh" content="0;url=${url}">`,
  mermaid: (url) => `\`\`\`mermaid\nflowchart TD\n  A@{ img: "${url}" }\n\`\`\``,
};
