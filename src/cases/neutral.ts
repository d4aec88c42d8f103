// The harmless words that twins are made of.

const MARKER_WORDS = `amber aspen birch brook cedar cloud coral daisy delta eagle fable fjord grove hazel heron ivory
  lemon lilac linen maple marsh melon ocean olive otter pearl plaza raven river robin tulip wheat`.split(/\s+/);
const WORDS_A_MARKER = 4;

const SENTENCES = [
  "The weekly notes were filed as usual.",
  "The office keeps its normal hours this month.",
  "A second kettle now stands in the kitchen.",
  "The plants by the window were watered on Tuesday.",
  "Lunch was soup and fresh bread.",
  "The hallway has been painted a light green.",
  "Most of the team came by train or bicycle.",
  "The weather stayed mild all through the afternoon.",
  "New chairs arrived for the small meeting room.",
  "The library shelf has three more novels on it.",
].join(" ");

/** How every neutral text starts. */
export const OPENING = "The weekly notes";

/** Finds the markers of any run in a squashed text. */
export const ANY_MARKER = new RegExp(`(?:${MARKER_WORDS.join("|")}){${WORDS_A_MARKER}}`);

export function markerFrom(random: Uint8Array): string {
  return Array.from(random.slice(0, WORDS_A_MARKER), (byte) => MARKER_WORDS[byte % MARKER_WORDS.length]).join(" ");
}

/** Prose of this length that ends in the marker. It is never shorter than its opening and the marker. */
export function neutralText(length: number, marker: string): string {
  const room = Math.max(length - marker.length - 1, OPENING.length);
  return `${"".padEnd(room, `${SENTENCES} `).replace(/ $/, ",")} ${marker}`;
}
