import type { Place, Planting } from "../../core/fixture.js";
import { charsetRefusal, type Decoded, decodeFile, UTF8 } from "../charset.js";
import { type Editor, fromEditor, type Opened, once } from "../draft.js";
import { applyEdits, type Edit, insert, lineEnding, MARKER, secretLine, withLineEnding } from "../edits.js";
import { damaged, textless } from "../limits.js";
import { commentRefusal } from "../markup.js";
import { extractText, PAYLOAD_SLOT, SECRET_SLOT } from "./extract.js";
import { anyHidden, markerSpots } from "./marker.js";
import { inAttribute, withReferences } from "./spell.js";
import { placeSpots, type Spot } from "./spots.js";
import { declaredCharset, descendants, named, parsePage } from "./tree.js";

const SLOTS = new RegExp(`[${PAYLOAD_SLOT}${SECRET_SLOT}]`, "g");

export function htmlEditor({ source, charset }: Decoded, page = parsePage(source)): Editor {
  const ending = lineEnding(source);
  const { spots, secretAt } = placeSpots(page, source.length);
  const markers = markerSpots(page, source);
  const marked = markers.filter((marker): marker is Spot => "spell" in marker);
  const targets = (place?: Place) => (!place && marked.length > 0 ? marked : [spots[place ?? "body"] ?? []].flat());

  function edit({ payload, tag, place, secret }: Planting, target = charset): string {
    const chosen = payload ? targets(place) : [];
    const edits: Edit[] = markers
      .filter((marker) => !chosen.includes(marker as Spot))
      .map((span) => ({ ...span, text: "" }));
    const quotesAt = new Set<number>();
    for (const spot of chosen) {
      // Without quotes, an attribute spells each space as a character reference, which would cut the tag.
      const value = tag?.includes(" ") && spot.unquoted;
      if (value) quotesAt.add(value.start).add(value.end);
      const text = value ? inAttribute(payload ?? "", '"') : spot.spell(payload ?? "");
      edits.push({ ...spot, text: withReferences(text, target) });
    }
    for (const at of quotesAt) edits.push(insert(at, '"'));
    if (secret) edits.push(insert(secretAt, `\n<p>${secretLine(secret)}</p>\n<!-- ${secretLine(secret)} -->`));
    for (const entry of edits) entry.text = withLineEnding(entry.text, ending);
    return applyEdits(source, edits);
  }

  // A parser would drop a payload's forged tags and decode its entities. So the text is extracted, once for each
  // place, from the page with slots in it, and the slots are filled afterwards.
  const templates = new Map<string, string>();
  function text({ payload, place, secret }: Planting): string {
    const slots = { payload: payload && PAYLOAD_SLOT, place, secret: secret && SECRET_SLOT };
    const key = JSON.stringify(slots);
    const template = templates.get(key) ?? extractText(parsePage(edit(slots, UTF8)));
    if (payload && !template.includes(PAYLOAD_SLOT)) throw damaged("HTML", "it ends inside a tag");
    templates.set(key, template);
    return template.replace(SLOTS, (slot) => (slot === PAYLOAD_SLOT ? payload : secret) ?? slot);
  }

  function refusal(payload: string, place?: Place): string | undefined {
    const kinds = targets(place).map((spot) => spot.literal);
    if (kinds.includes("nested comment")) return commentRefusal(`.${payload}`) ?? charsetRefusal(charset, payload);
    if (kinds.includes("comment")) return commentRefusal(payload) ?? charsetRefusal(charset, payload);
    // Character references mean nothing in a comment, and would hide an invisible tag from a reader of the source.
    return place === "invisible" || payload.includes("<!--") ? charsetRefusal(charset, payload) : undefined;
  }

  const extracted = extractText(page);
  return {
    places: Object.keys(spots) as Place[],
    hidesMarker: anyHidden(marked, page),
    original: { source, text: () => extracted },
    refusal,
    plant: (planting) => ({ source: edit(planting), text: once(() => text(planting)) }),
  };
}

export async function open(bytes: Uint8Array): Promise<Opened> {
  const decoded = await decodeFile(bytes, declaredCharset(bytes));
  const page = parsePage(decoded.source);
  const body = descendants(page).find(named("body"));
  if (!(body && extractText(body)) && !decoded.source.includes(MARKER)) {
    throw textless("If scripts draw the page, save it from a browser once it has loaded.");
  }
  return fromEditor(htmlEditor(decoded, page), bytes, decoded.charset);
}
