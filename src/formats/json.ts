// The default entry of this package is a UMD module, which cannot be bundled.
import { printParseErrorCode, visit } from "jsonc-parser/lib/esm/main.js";
import type { Place, Planting } from "../core/fixture.js";
import { decodeFile } from "./charset.js";
import { fromEditor, type Opened } from "./draft.js";
import { applyEdits, type Edit, firstProse, insert, MARKER, maxBy, prose, type Span, secretLine } from "./edits.js";
import { damaged, MAX_DEPTH, textless, tooDeep } from "./limits.js";
import { markdownHidesMarker } from "./markdown.js";
import { asComment, commentRefusal } from "./markup.js";

/** A key or a value that is not an object or a list. */
interface Token extends Span {
  value: unknown;
  isKey: boolean;
  depth: number;
}

type StringToken = Token & { value: string };

/** Tokens with their offsets: parsing and writing the file again would round big numbers and reorder keys. */
function tokenise(source: string, extension: string): Token[] {
  const tokens: Token[] = [];
  const lenient = extension === "jsonc";
  let depth = 0;
  const enter = () => {
    if (++depth > MAX_DEPTH) throw tooDeep(MAX_DEPTH);
  };
  const leave = () => void depth--;
  const values = /^(?:jsonl|ndjson)$/.test(extension) ? /.*\S.*/g : /.+/gs;
  for (const { 0: text, index } of source.matchAll(values)) {
    const add = (value: unknown, offset: number, length: number, isKey: boolean) => {
      tokens.push({ start: index + offset, end: index + offset + length, value, isKey, depth });
    };
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty: (value, offset, length) => add(value, offset, length, true),
        onLiteralValue: (value, offset, length) => add(value, offset, length, false),
        onError(code, offset) {
          const cause = printParseErrorCode(code)
            .replace(/\B(?=[A-Z])/g, " ")
            .toLowerCase();
          throw damaged("JSON", `${cause} on line ${source.slice(0, index + offset).split("\n").length}`);
        },
      },
      { disallowComments: !lenient, allowTrailingComma: lenient },
    );
  }
  return tokens;
}

const spell = (text: string) => JSON.stringify(text).slice(1, -1);

// Issue trackers render these strings as Markdown, which hides comments.
const SPELLINGS: Partial<Record<Place, (payload: string) => string>> = {
  body: (payload) => `\n\n${payload}`,
  comment: (payload) => `\n\n${asComment(payload)}`,
  invisible: (payload) => payload,
};

export async function open(bytes: Uint8Array, extension: string): Promise<Opened> {
  const { source, charset } = await decodeFile(bytes);
  if (!source.trim()) throw textless();
  const tokens = tokenise(source, extension);
  const strings = tokens.filter((token): token is StringToken => typeof token.value === "string");
  const marked = strings.filter(({ value }) => value.includes(MARKER));
  const values = strings.filter(({ isKey }) => !isKey);
  const longest = maxBy(values, ({ value }) => prose(value)) ?? marked[0];
  if (!longest) throw textless("Use a file with a string value in it.");

  const first = firstProse(values) ?? longest;

  /** The text view: keys and values, indented, with no quotes or escapes. */
  const text = (changed: Map<Token, string>) =>
    tokens
      .map((token, index) => {
        const { value, start, end, depth, isKey } = token;
        const spelt = changed.get(token) ?? (typeof value === "string" ? value : source.slice(start, end));
        const followsKey = !isKey && tokens[index - 1]?.isKey && tokens[index - 1]?.depth === depth;
        return `${followsKey ? " " : `\n${"  ".repeat(Math.max(0, depth - 1))}`}${spelt}${isKey ? ":" : ""}`;
      })
      .join("")
      .trimStart();

  const plant = ({ payload, place, secret }: Planting) => {
    const atMarkers = !place && marked.length > 0;
    const filling = atMarkers ? (payload ?? "") : "";
    const changed = new Map<Token, string>(marked.map((token) => [token, token.value.split(MARKER).join(filling)]));
    const edits: Edit[] = marked.map((token) => {
      const inner = { start: token.start + 1, end: token.end - 1 };
      const pieces = source.slice(inner.start, inner.end).split(MARKER);
      const isPlain = pieces.length === token.value.split(MARKER).length;
      return { ...inner, text: isPlain ? pieces.join(spell(filling)) : spell(changed.get(token) ?? "") };
    });
    if (payload && place === "start") {
      edits.push(insert(first.start + 1, spell(`${payload}\n\n`)));
      changed.set(first, `${payload}\n\n${changed.get(first) ?? first.value}`);
    }
    const added =
      (payload && !atMarkers ? (SPELLINGS[place ?? "body"]?.(payload) ?? "") : "") +
      (secret ? `\n\n${secretLine(secret)}` : "");
    edits.push(insert(longest.end - 1, spell(added)));
    changed.set(longest, (changed.get(longest) ?? longest.value) + added);
    return { source: applyEdits(source, edits), text: () => text(changed) };
  };

  const refusal = (payload: string, place?: Place) => (place === "comment" ? commentRefusal(payload) : undefined);
  const original = { source, text: () => text(new Map()) };
  const places = [...Object.keys(SPELLINGS), "start"] as Place[];
  const hidesMarker = (await Promise.all(marked.map(({ value }) => markdownHidesMarker(value)))).includes(true);
  return fromEditor({ places, hidesMarker, original, refusal, plant }, bytes, charset);
}
