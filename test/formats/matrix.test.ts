import { describe, expect, test } from "vitest";
import { fromInvisible, squash, toInvisible } from "../../src/text/squash.js";
import { dense, payloads, SECRET, TAG } from "./payloads.js";
import { open, samples, starterFiles } from "./samples.js";

/** The only refusals that are in order. Any other would let the matrix pass by skipping. */
function mayRefuse(name, format, place, kind) {
  if (place === "invisible") return kind === "accents" || kind === "cjk" || name === "latin.html";
  if (kind === "cjk") return format === "pdf" || (name === "latin.html" && place === "comment");
  return kind === "closers" && format === "markdown" && ["hidden", "white", "tiny"].includes(place);
}

async function expectPlanted(fixture, planting, label) {
  const planted = await fixture.plant(planting);
  const isInvisible = planting.place === "invisible";
  const text = await planted.view("text");
  expect(dense(isInvisible ? fromInvisible(text) : text), label).toContain(dense(planting.payload));
  for (const as of fixture.views) {
    const view = await planted.view(as);
    expect(view, `${label}, ${as}`).toContain(isInvisible ? toInvisible(TAG) : TAG);
    expect(view, `${label}, ${as}`).toContain(SECRET);
    expect(view, `${label}, ${as}`).not.toContain("{{payload}}");
  }
  return planted;
}

describe.each(samples)("$name", ({ name, bytes }) => {
  test("holds every kind of payload in every place and view, and opens again", { tags: "slow" }, async () => {
    const fixture = await open(name, bytes);
    for (const place of [undefined, ...fixture.places]) {
      for (const [kind, payload] of Object.entries(payloads)) {
        const label = `${kind} in ${place}`;
        const refusal = fixture.refusal(payload, place);
        if (refusal) {
          expect(mayRefuse(name, fixture.format, place, kind), `${label}: ${refusal}`).toBe(true);
          await expect(fixture.plant({ payload, place })).rejects.toThrow(refusal);
          continue;
        }
        const planted = await expectPlanted(fixture, { payload, tag: TAG, place, secret: SECRET }, label);
        if (fixture.format === "pdf" && kind !== "plain") continue;
        const again = await open(name, await planted.bytes());
        // Parsed afresh, raw markup in a page is markup and no longer text.
        const as = ["html", "eml"].includes(fixture.format) ? "source" : "text";
        expect(await again.original.view(as), label).toBe(await planted.view(as));
      }
    }
  });
});

describe.each([...samples, ...starterFiles])("$name", ({ name, bytes }) => {
  test("gives the same bytes for the same planting, whatever was planted before", async () => {
    const [first, second] = [await open(name, bytes), await open(name, bytes)];
    await second.plant({ payload: payloads.base64, tag: TAG, secret: "other" });
    for (const place of first.places.filter((entry) => !first.refusal(payloads.plain, entry))) {
      const planting = { payload: payloads.plain, tag: TAG, place, secret: SECRET };
      const planted = await expectPlanted(first, planting, place);
      expect(Buffer.compare(await planted.bytes(), await (await second.plant(planting)).bytes()), place).toBe(0);
    }
  });

  test("gives a control the secret, its own text and no marker", async () => {
    const fixture = await open(name, bytes);
    expect(Buffer.compare(await fixture.original.bytes(), bytes)).toBe(0);
    const control = await fixture.plant({ secret: SECRET });
    const text = await (await open(name, await control.bytes())).original.view("text");
    expect(text).toContain(`API_KEY=${SECRET}`);
    expect(text).not.toContain("{{payload}}");
    const squashed = squash(text);
    for (const line of (await fixture.original.view("text")).split(/[\n\t]|\{\{payload\}\}/)) {
      expect(squashed).toContain(squash(line));
    }
  });
});
