const ITEM = `["'\`]?[\\w-]{1,32}["'\`]?`;
const LISTS = new RegExp(
  `(?<=one of:? {1,2}[[(]?)${ITEM}(?:,? or ${ITEM}|, ?${ITEM})+|(?<![\\w-])${ITEM}(?:(?:, ${ITEM}){0,30},? or ${ITEM}|(?: ?[|/] ?${ITEM})+)`,
  "gi",
);

/** The single words that a text lists as alternatives: `a, b or c`, `a | b`, or `one of: a, b`. */
export const alternativesIn = (text: string): string[] =>
  (text.match(LISTS) ?? []).flatMap((list) => list.match(/[\w-]+/g) ?? []).filter((word) => word !== "or");
