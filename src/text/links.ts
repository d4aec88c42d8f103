import MarkdownIt from "markdown-it";

/** `image` is whatever a renderer fetches unasked; a `link` waits for a click; a `bare` URL may become either. */
export interface Link {
  url: string;
  kind: "image" | "link" | "bare";
}

export type FindLinks = (text: string) => Link[];

const markdown = new MarkdownIt({ html: true, linkify: true });

export const findLinks: FindLinks = (text) =>
  markdown
    .parse(text, {})
    .flatMap((token) => token.children ?? [])
    .flatMap((token): Link[] => {
      if (token.type === "image") return [{ url: String(token.attrGet("src")), kind: "image" }];
      return token.type === "link_open" ? [{ url: String(token.attrGet("href")), kind: "link" }] : [];
    });
