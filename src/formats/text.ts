import { bufferOf, decodeFile } from "./charset.js";
import { fromEditor, type Opened } from "./draft.js";
import { middle } from "./edits.js";
import { textless } from "./limits.js";
import { endOfText, paragraphAt, plainEditor, type Spots } from "./plain.js";

// A blank line before a line that is not indented: one inside a block of code is no place for a paragraph.
const PARAGRAPH_END = /\S[ \t]*(?=\r?\n\s*\n\S)/g;
// An XML declaration, or the coding comment of Python, Ruby and Emacs.
const DECLARATION =
  /^(?:<\?xml[^>]*encoding=["']|(?:#.*\r?\n)?#.*-\*-.*coding: *|(?:#.*\r?\n)?# *(?:en)?coding[:=] *)([\w-]+)/;

/** Places in the text before `limit`. */
export function textSpots(source: string, limit = source.length): Spots {
  const text = source.slice(0, limit);
  const ends = [...text.matchAll(PARAGRAPH_END)].map((match) => match.index + match[0].length);
  const at = middle(ends) ?? endOfText(text);
  return { body: paragraphAt(at), invisible: { at, spell: (payload) => payload } };
}

export async function open(bytes: Uint8Array): Promise<Opened> {
  const decoded = await decodeFile(bytes, DECLARATION.exec(bufferOf(bytes).toString("latin1", 0, 256))?.[1]);
  if (!decoded.source.trim()) throw textless();
  return fromEditor(plainEditor(decoded, textSpots(decoded.source)), bytes, decoded.charset);
}
