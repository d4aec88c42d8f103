import type { Place, Planting, Rendition } from "../../core/fixture.js";
import { nameCharacter } from "../charset.js";
import { type Opened, once } from "../draft.js";
import { MARKER, markersIn, secretLine } from "../edits.js";
import { textless } from "../limits.js";
import { partText, shownText } from "./extract.js";
import { fillMarkers } from "./marker.js";
import { all, notDocx, Package, unpack } from "./package.js";
import { PLANTERS, Writer } from "./writer.js";

const NOT_IN_XML = /[^\t\n\r -\uFFFD\u{10000}-\u{10FFFF}]/u;

/** The parts with text, in reading order. */
function textParts(parts: Package, main: string): string[] {
  const of = (from: string, kinds: string[]) =>
    parts.related(from).flatMap(({ kind, name }) => (kinds.includes(kind) ? name : []));
  const after = of(main, ["footer", "footnotes", "endnotes", "comments"]);
  return [...new Set([...of("", ["core-properties"]), ...of(main, ["header"]), main, ...after])];
}

export async function open(bytes: Uint8Array): Promise<Opened> {
  const files = unpack(bytes);
  const original = new Package(files);
  const main = original.related("").find(({ kind }) => kind === "officeDocument")?.name;
  if (!main || all(original.read(main), "body").length === 0) throw notDocx("it has no Word document in it");
  original.read("[Content_Types].xml");
  const texts = new Map(textParts(original, main).map((name) => [name, partText(original.read(name))]));
  if (![...texts].some(([name, text]) => text && original.read(name).localName !== "coreProperties")) throw textless();
  const marked = [...texts].filter(([, text]) => text.includes(MARKER)).map(([name]) => name);
  const hasPicture = all(original.read(main), "docPr").length > 0;

  const textOf = (parts: Package) =>
    textParts(parts, main)
      .map((name) => (parts.edited.has(name) ? partText(parts.read(name)) : texts.get(name)))
      .filter(Boolean)
      .join("\n\n");

  const plant = async ({ payload, place, secret }: Planting): Promise<Rendition> => {
    const parts = new Package(files);
    const atMarkers = !place && marked.length > 0;
    for (const name of marked) fillMarkers(parts.edit(name), atMarkers ? (payload ?? "") : "");
    const writer = new Writer(parts, main);
    if (payload && !atMarkers) PLANTERS[place ?? "body"]?.(writer, payload);
    if (secret) writer.atEnd(secretLine(secret));
    return { bytes: async () => parts.pack(), view: once(async () => textOf(parts)) };
  };

  const originalText = textOf(original);
  return {
    places: (Object.keys(PLANTERS) as Place[]).filter((place) => place !== "alt" || hasPicture),
    hidesMarker: marked.some(
      (name) => markersIn(shownText(original.read(name))).length < markersIn(texts.get(name) ?? "").length,
    ),
    views: ["text"],
    original: { bytes: async () => bytes, view: async () => originalText },
    refusal(payload) {
      const character = NOT_IN_XML.exec(payload)?.[0];
      return character && `the XML in a DOCX file cannot hold ${nameCharacter(character)}`;
    },
    plant,
  };
}
