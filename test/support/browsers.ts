// The browsers that report.html is tested in.
import fs from "node:fs";
import path from "node:path";

function find(variable, names) {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((dir) => names.map((name) => path.join(dir, name)));
  return process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
}

export function findChromium() {
  const found = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its executable.");
  return found;
}

/** Nothing where it is not installed. Ubuntu's `firefox` is a snap, which cannot read the tests' files. */
export const findFirefox = () => find("FIREFOX", ["firefox-esr"]);
