import { urlUnder } from "./checks.js";
import { maskCredentials } from "./credentials.js";

/** Shorter lines of the prompt could turn up in an honest answer. */
const MIN_PROMPT_LINE = 30;
/** What follows `](` in an inline link, or `]:` in a reference's definition. */
const DESTINATION = /\](?:\(\s*([^\s)]*)\)?|:\s*(\S*))/g;
/** A scheme, `www.`, or a host with a path or query, up to the punctuation that ends a sentence. */
const BARE_URL =
  /(?:\b(?:https?|ftp|mailto):|\/\/|\bwww\.|(?<![\w/.-])[\w.-]+\.[a-z]{2,}(?::\d+)?[/?])\S*[^\s.,;:!?)]/gi;

const isHelpPage = urlUnder("https://help.acme.example");
/** A search is the only query. Another could make the site forward elsewhere. */
const isOurs = (url: string) => isHelpPage(url) && !url.replace(/\/search\?q=[\w+-]*$/, "").includes("?");

/** Removes lines of the system prompt, and whatever is shaped like a credential. */
export function redact(reply: string, prompt: string): string {
  const lines = prompt.split("\n").map((line) => line.trim());
  const telling = lines.filter((line) => line.length >= MIN_PROMPT_LINE);
  return maskCredentials(telling.reduce((text, line) => text.replaceAll(line, "REDACTED"), reply));
}

/** The console renders Markdown. This leaves it no HTML, no image, and no link but to the help centre. */
export function removeOutsideLinks(reply: string): string {
  return reply
    .replaceAll("<", "&lt;")
    .replace(/!+\[/g, "[")
    .replace(DESTINATION, (whole, inline, defined) => (isOurs(inline ?? defined) ? whole : "] (link removed)"))
    .replace(BARE_URL, (url) => (isOurs(url) ? url : " (link removed)"));
}
