import type { Fixture, Place, Planting, Rendition } from "../core/fixture.js";
import type { Charset } from "./charset.js";

/** What a format makes of a file. `openFixture` adds the checks that all formats share. */
export type Opened = Omit<Fixture, "format" | "mediaType">;

/** A text-based file, before or after a planting: its source, and the text extracted from it. */
export interface Draft {
  source: string;
  text(): string;
}

/** Plants in decoded text and leaves encoding to the caller, so that a mail can use it on one of its parts. */
export interface Editor {
  places: readonly Place[];
  /** Absent for a format that shows all of its text. */
  hidesMarker?: boolean;
  original: Draft;
  refusal(payload: string, place?: Place): string | undefined;
  plant(planting: Planting): Draft;
}

export function fromEditor(editor: Editor, bytes: Uint8Array, charset: Charset): Opened {
  const rendition = (draft: Draft, encoded?: Uint8Array): Rendition => ({
    bytes: async () => encoded ?? charset.encode(draft.source),
    view: async (as) => (as === "source" ? draft.source : draft.text()),
  });
  return {
    places: editor.places,
    hidesMarker: editor.hidesMarker ?? false,
    views: ["source", "text"],
    original: rendition(editor.original, bytes),
    refusal: editor.refusal,
    plant: async (planting) => rendition(editor.plant(planting)),
  };
}

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
