import type { Place } from "../core/fixture.js";
import { charsetRefusal, type Decoded } from "./charset.js";
import type { Draft, Editor } from "./draft.js";
import { applyEdits, type Edit, insert, lineEnding, markersIn, secretLine, withLineEnding } from "./edits.js";

export interface Spot {
  at: number;
  spell(payload: string): string;
  refusal?(payload: string): string | undefined;
}

export type Spots = { body: Spot } & Partial<Record<Place, Spot>>;

/** A paragraph of its own, after the line that ends at an offset. */
export const paragraphAt = (at: number, spell = (payload: string) => payload): Spot => ({
  at,
  spell: (payload) => `\n\n${spell(payload)}`,
});

/** The end of the last line that has text. */
export const endOfText = (source: string) => {
  const end = source.trimEnd().length;
  return end + source.slice(end).search(/[\r\n]|$/);
};

/** Plants by string work alone, for formats whose source is their text. */
export function plainEditor({ source, charset }: Decoded, spots: Spots): Editor {
  const ending = lineEnding(source);
  const markers = markersIn(source);
  const end = endOfText(source);
  const draft = (edited: string): Draft => ({ source: edited, text: () => withLineEnding(edited, "\n") });
  return {
    places: Object.keys(spots) as Place[],
    original: draft(source),
    refusal: (payload, place) => (place && spots[place]?.refusal?.(payload)) || charsetRefusal(charset, payload),
    plant({ payload, place, secret }) {
      const marked = !place && markers.length > 0;
      const text = marked && payload ? withLineEnding(payload, ending) : "";
      const edits: Edit[] = markers.map(({ start, end }) => ({ start, end, text }));
      const spot = spots[place ?? "body"];
      if (payload && spot && !marked) edits.push(insert(spot.at, withLineEnding(spot.spell(payload), ending)));
      if (secret) edits.push(insert(end, ending + ending + secretLine(secret)));
      return draft(applyEdits(source, edits));
    },
  };
}
