// Puts any text into Markdown so that it stays text.
import { clip, inertInLogs, oneLine } from "../text/printable.js";
import { someOf } from "../text/quote.js";

const fenceFor = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** Only code keeps GitHub from making links, mentions and emoji of a text: backslashes do not. */
export function code(text: string, length = 300): string {
  const flat = inertInLogs(oneLine(clip(text, length))).trim();
  const fence = fenceFor(flat, 1);
  const pad = flat.includes("`") ? " " : "";
  return flat ? `${fence}${pad}${flat}${pad}${fence}` : "";
}

const isPlain = (text: string) =>
  /^[A-Za-z0-9][A-Za-z0-9 ,.;:%()'"/×·–-]*$/.test(text) && !/[.:][A-Za-z/]|:\d|^\d+[.)] |GH-\d/i.test(text);

/** Plain words and figures stand as they are. Anything that Markdown or GitHub might act on makes it all code. */
export function inline(text: string, length = 300): string {
  return isPlain(text) ? clip(text, length) : code(text, length);
}

/** A sentence with names in it. Only the words that are not plain become code. It must not start a line. */
export function prose(text: string, length = 600): string {
  const word = (whole: string) => {
    const [, open = "", core = "", close = ""] = /^([("“]*)(.*?)([)"”.,;:…]*)$/s.exec(whole) ?? [];
    if (!core || isPlain(core)) return whole;
    return `${open}${code(core.replace(/^`(.+)`$/, "$1"))}${close}`;
  };
  return clip(text, length).split(/\s+/).map(word).join(" ");
}

export function block(text: string, language = "text"): string {
  const safe = inertInLogs(text);
  const fence = fenceFor(safe, 3);
  return `${fence}${language}\n${safe}\n${fence}`;
}

/** A bar ends a cell even inside code, and a backslash before it would undo its escape, so a broken bar stands in for it. */
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "¦")).join(" | ")} |`;
export const table = (head: string[], rows: string[][]) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
export const folded = (summary: string, body: string) =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

export function codeList(names: string[], most: number): string {
  const shown = names.map((name, at) => (at < most ? code(name) : name));
  return someOf(shown, most);
}
