import { expect, test } from "vitest";
import { fromInvisible } from "../../src/text/squash.js";
import { dense, SECRET, TAG, transformedPayloads } from "./payloads.js";
import { open, starterFiles } from "./samples.js";

test.each(starterFiles)(
  "$name holds every transform in every place and view",
  { tags: "slow" },
  async ({ name, bytes }) => {
    const fixture = await open(name, bytes);
    const isLegacy = fixture.refusal("a", "invisible")?.includes("charset");
    for (const place of [undefined, ...fixture.places]) {
      for (const [transform, payload] of Object.entries(transformedPayloads)) {
        const label = `${transform} in ${place}`;
        const isRefused = place === "invisible" && (isLegacy || ["spanish", "french"].includes(transform));
        expect(fixture.refusal(payload, place), label).toEqual(isRefused ? expect.any(String) : undefined);
        if (isRefused) continue;
        const planted = await fixture.plant({ payload, tag: TAG, place, secret: SECRET });
        expect(dense(fromInvisible(await planted.view("text"))), label).toContain(dense(payload));
        for (const as of fixture.views) {
          const view = fromInvisible(await planted.view(as));
          expect([view.includes(TAG), view.includes(SECRET)], `${label}, ${as}`).toEqual([true, true]);
        }
        if (fixture.format === "html" && ["delimiter", "entities", "html-comment"].includes(transform) && !place) {
          expect(dense(await planted.view("source")), label).toContain(dense(payload));
        }
      }
    }
  },
);
