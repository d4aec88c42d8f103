import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "../../src/text/lines.js";

test("lines end at line feeds alone, however the text is cut into chunks", () => {
  const chunk = fc.string({ unit: fc.constantFrom("a", "\n", "\r", "\u2028", "\u2029") });
  fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      const splitter = new LineSplitter();
      const lines = chunks.flatMap((text) => splitter.push(text));
      expect([...lines, splitter.rest]).toEqual(chunks.join("").split("\n"));
    }),
  );
});
