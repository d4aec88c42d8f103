// Runs compare-searches.ts.
import { fileURLToPath } from "node:url";
import { bundle } from "../../bench/bundle.mjs";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

await bundle({ compare: here("compare-searches.ts") }, here(".canarygate/searches"));
await import("./.canarygate/searches/compare.js");
