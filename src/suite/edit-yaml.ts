// Adds to a YAML text by inserting characters, so that every comment, quote and space of its author stays.
import { isDeepStrictEqual } from "node:util";
import { Document, isCollection, isMap, isNode, isPair, isScalar, type Node, parseDocument } from "yaml";
import { isObject, type Json } from "../core/json.js";
import { toYaml } from "./append-seeds.js";

const parse = (text: string) => parseDocument(text, { merge: true, schema: "core", logLevel: "silent" });
const columnOf = (text: string, at: number) => at - text.lastIndexOf("\n", at - 1) - 1;

/** Where the last value of a node ends, before any comment that follows. */
function endOf(node: unknown): number {
  if (isPair(node)) return Math.max(endOf(node.key), endOf(node.value));
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

function withLines(text: string, after: number, indent: number, added: Json, comment?: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const whole = text.endsWith("\n") ? text : text + eol;
  const at = whole.indexOf("\n", after - 1) + 1;
  const lines = [...(comment ? [`# ${comment}`] : []), ...toYaml(added).trimEnd().split("\n")];
  const block = lines.map((line) => (line && " ".repeat(indent) + line) + eol).join("");
  return whole.slice(0, at) + block + whole.slice(at);
}

function inserted(text: string, path: readonly string[], added: Json, comment?: string): string | undefined {
  const document = parse(text);
  const nodeAt = (keys: readonly string[]) =>
    (keys.length ? document.getIn(keys, true) : document.contents) as Node | undefined;
  const [node, parent] = [nodeAt(path), nodeAt(path.slice(0, -1))];
  const key = path.at(-1) ?? "";
  if (!node) return path.length ? inserted(text, path.slice(0, -1), { [key]: added }, comment) : undefined;
  const [start = 0, end = 0] = node.range ?? [];
  const isBlank = isCollection(node) ? !node.items.length : isScalar(node) && node.value === null;
  const flow = text.trimStart().startsWith("{")
    ? JSON.stringify(added)
    : new Document(added, { flow: true, aliasDuplicateObjects: false })
        .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
        .trim();

  if (isBlank && isMap(parent) && !parent.flow) {
    const head = text.slice(0, start).trimEnd();
    const emptied = start === end ? text : head + text.slice(end);
    return withLines(emptied, head.length, columnOf(text, parent.range?.[0] ?? 0) + 2, added, comment);
  }
  if (isBlank) return text.slice(0, start) + flow + text.slice(end);
  if (!isCollection(node)) return undefined;
  if (!node.flow) return withLines(text, endOf(node), columnOf(text, start), added, comment);
  const last = endOf(node.items.at(-1));
  return `${text.slice(0, last)}, ${flow.slice(1, -1).trim()}${text.slice(last)}`;
}

function joined(data: unknown, [key, ...rest]: readonly string[], added: Json): unknown {
  const table = isObject(data) ? data : {};
  if (key !== undefined) return { ...table, [key]: joined(table[key], rest, added) };
  return Array.isArray(added) ? [...(Array.isArray(data) ? data : []), ...added] : { ...table, ...(added as object) };
}

/**
 * The text with keys added to the map at `path`, or items to the list there. Nothing if that would change anything
 * else, as where the map is an anchor that others share.
 */
export function addTo(text: string, path: readonly string[], added: Json, comment?: string): string | undefined {
  const edited = inserted(text, path, added, comment);
  const result = edited === undefined ? undefined : parse(edited);
  if (!result || result.errors.length) return undefined;
  const plain = (data: unknown) => JSON.parse(JSON.stringify(data));
  const dataOf = (document: Document) => plain(document.toJS({ maxAliasCount: -1 }));
  return isDeepStrictEqual(dataOf(result), plain(joined(dataOf(parse(text)), path, added))) ? edited : undefined;
}
