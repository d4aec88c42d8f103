// Bundles src/ into dist/, and writes the licence of every package that went into the bundle.
import fs from "node:fs";
import path from "node:path";

// The demo uses what `npm ci` built, and needs a build of its own only where npm ignores install scripts.
if (process.argv.includes("--if-missing") && fs.existsSync("dist/cli.js")) process.exit(0);

const { build } = await import("tsdown");
const bundles = await build({ logLevel: "error" });
const folders = new Set(
  bundles
    .flatMap(({ chunks }) => chunks.flatMap((chunk) => chunk.moduleIds ?? []))
    .flatMap((id) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll("\\", "/"))?.[0] ?? []),
);

function notice(folder) {
  const { name, version, license, author } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), "utf8").trim());
  const text = texts.join("\n\n") || `By ${author?.name ?? author ?? "its authors"}. The package has no licence file.`;
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${text}\n`;
}

fs.writeFileSync("dist/THIRD-PARTY-LICENSES.txt", [...new Set([...folders].map(notice))].sort().join("\n"));
