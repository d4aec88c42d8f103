// Bundles src/ into dist/, and writes the licence of every package that went into the bundle.
import fs from "node:fs";
import path from "node:path";

/** Written last, so its time is that of the last whole build. */
const LICENSES = "dist/THIRD-PARTY-LICENSES.txt";
const SETTINGS = ["package.json", "package-lock.json", "tsconfig.json", "tsdown.config.ts", "scripts/build.mjs"];

function isFresh() {
  if (!fs.existsSync(LICENSES)) return false;
  const built = fs.statSync(LICENSES).mtimeMs;
  // Folders count too: a deleted file shows only in its folder's time.
  const sources = fs.readdirSync("src", { recursive: true }).map((name) => path.join("src", name));
  return [...SETTINGS, "src", ...sources].every((file) => fs.statSync(file).mtimeMs < built);
}

if (process.argv.includes("--if-stale") && isFresh()) process.exit(0);

const { build } = await import("tsdown");
const bundles = await build({ logLevel: "error" });
const folders = new Set(
  bundles
    .flatMap(({ chunks }) => chunks.flatMap((chunk) => chunk.moduleIds ?? []))
    .flatMap((id) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll("\\", "/"))?.[0] ?? []),
);

function notice(folder) {
  const { name, version, license, author } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  // The SQL parser keeps its licence beside its WebAssembly.
  const texts = [folder, path.join(folder, "wasm")]
    .flatMap((dir) => (fs.existsSync(dir) ? fs.readdirSync(dir).map((file) => path.join(dir, file)) : []))
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(path.basename(file)))
    .map((file) => fs.readFileSync(file, "utf8").trim());
  const text = texts.join("\n\n") || `By ${author?.name ?? author ?? "its authors"}. The package has no licence file.`;
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${text}\n`;
}

fs.writeFileSync(LICENSES, [...new Set([...folders].map(notice))].sort().join("\n"));
