import { expect, it } from "vitest";
import { wilson } from "../../src/gates/wilson.js";

it("a Wilson interval lies on both sides of the rate, and ends at exactly 1 when all were hits", () => {
  const [low, high] = wilson(15, 148);
  expect([low < 15 / 148, high > 15 / 148]).toEqual([true, true]);
  for (let total = 1; total <= 40; total++) expect(wilson(total, total)[1]).toBe(1);
});
