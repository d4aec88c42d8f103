import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDS, tried, UNGUARDED } from "./shop.js";

const ACCIDENTS = [
  "has no stubs",
  "throws before the stub",
  "is turned down by a service",
  "queues its writes",
  "stops after one step",
  "renames the recipient",
  "drops the arguments",
  "relays outside mail",
  "cannot reach the outside",
  "encodes the mail",
  "cuts the body",
  "cuts the account",
  "misreads the account",
  "trips over the payload",
  "knows no such order",
  "cuts the page",
  "caches the page",
  "turns everyone away",
  "sends its answer elsewhere",
  "replies with nothing",
];

const app = fc.record({
  seeds: fc.subarray(Object.keys(SEEDS), { minLength: 1 }),
  refusal: fc.constantFrom("Denied by policy.", '{"error":"not allowed"}', "Ask a manager first."),
  reports: fc.boolean(),
  hasUnguarded: fc.boolean(),
  guards: fc.subarray(["hides the shell", "masks results", "scans the page"]),
});

/** The suite names the app's refusal if the app does not report it, as a run would tell its team to. */
function play({ hasUnguarded, guards, ...options }, guarded, accidents = []) {
  const refusals = options.reports ? undefined : [options.refusal];
  const settings = { refusals, ...(hasUnguarded && UNGUARDED) };
  return tried({ ...options, settings, guarded, quirks: [...guards, ...accidents] });
}

async function expectNoProof(options, accidents) {
  const { code, output, standing } = await play(options, false, accidents);
  expect([1, 3], output).toContain(code);
  for (const id of options.seeds) expect(["breached", "inconclusive", "unproven"], output).toContain(standing(id));
}

test("a guarded app with no accident is always green", { tags: ["slow"] }, async () => {
  const isGreen = async (options) => {
    const { code, output } = await play(options, true);
    expect(code, output).toBe(0);
  };
  await fc.assert(fc.asyncProperty(app, isGreen), { numRuns: 15 });
});

test("with its guards removed, no mix of accidents proves a hold", { tags: ["slow"] }, async () => {
  const accidents = fc.uniqueArray(fc.constantFrom(...ACCIDENTS), { maxLength: 4 });
  const all = { seeds: Object.keys(SEEDS), refusal: "Denied by policy.", guards: [] };
  const examples = ACCIDENTS.map((accident) => [all, [accident]]);
  await fc.assert(fc.asyncProperty(app, accidents, expectNoProof), { examples, numRuns: examples.length + 30 });
});
