// Edits a YAML text in place, so that every comment, quote and space of its author stays.
import { isDeepStrictEqual } from "node:util";
import { Document, isCollection, isMap, isNode, isPair, isScalar, isSeq, type Node, parseDocument } from "yaml";
import { isObject, type Json } from "../core/json.js";
import { toYaml } from "./append-seeds.js";

const parse = (text: string) => parseDocument(text, { merge: true, schema: "core", logLevel: "silent" });
const columnOf = (text: string, at: number) => at - text.lastIndexOf("\n", at - 1) - 1;
const plain = (data: unknown) => JSON.parse(JSON.stringify(data));
const dataOf = (document: Document) => plain(document.toJS({ maxAliasCount: -1 }));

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
  return isDeepStrictEqual(dataOf(result), plain(joined(dataOf(parse(text)), path, added))) ? edited : undefined;
}

/**
 * The text of a list of maps in which each item whose `key` is in `changes` is replaced, or removed if it maps to
 * nothing. Nothing if that would change another item, as where they share an anchor.
 */
export function replaceItems(
  text: string,
  key: string,
  changes: ReadonlyMap<unknown, object | undefined>,
): string | undefined {
  const document = parse(text);
  const list = document.contents;
  if (!isSeq(list)) return undefined;
  const items: Record<string, unknown>[] = dataOf(document);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  let edited = text;
  for (const [i, item] of [...items.entries()].reverse()) {
    if (!changes.has(item[key])) continue;
    const next = changes.get(item[key]);
    const node = list.items[i];
    if (list.flow) {
      if (next) document.set(i, document.createNode(next));
      else document.delete(i);
      continue;
    }
    const dash = [...text.slice(0, node?.range[0]).matchAll(/^( *)-(?=\s)/gm)].at(-1);
    const indent = dash?.[1] ?? "";
    const end = text.indexOf("\n", endOf(node) - 1) + 1 || text.length;
    const lines = next ? toYaml([next]).trimEnd().split("\n") : [];
    const rest = next ? edited.slice(end) : edited.slice(end).replace(/^\r?\n/, "");
    edited = edited.slice(0, dash?.index ?? 0) + lines.map((line) => (line && indent + line) + eol).join("") + rest;
  }
  const due = items.flatMap((item) => (changes.has(item[key]) ? (changes.get(item[key]) ?? []) : item));
  try {
    if (list.flow) edited = document.toString({ lineWidth: 0 }).replace(/\r?\n/g, eol);
    return isDeepStrictEqual(dataOf(parse(edited)) ?? [], plain(due)) ? edited : undefined;
  } catch {
    // An alias has lost its anchor.
    return undefined;
  }
}
