import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ConfigDraft } from "../../src/features/generate/config-draft.js";
import { addEntries, removeEntries } from "../../src/features/quarantine/quarantine.js";
import { appendSeeds } from "../../src/suite/append-seeds.js";
import { folder, read } from "../support/project.js";

const entry = (id) => ({ case: id, owner: "desk", until: "2030-01-01", reason: "Flaky", excuse: [] });
const parked = (dir) => ({ dir, quarantine: [entry("a"), entry("b")] });
const BLOCK = "# Ours\n- case: a\n- case: b\n";
const addSeed = (dir) => appendSeeds(path.join(dir, "seeds.yaml"), [{ id: "new" }]);

function addRoute(dir) {
  const draft = new ConfigDraft(path.join(dir, "canarygate.yaml"));
  draft.add(["routes"], { paste: { via: "task" } });
  draft.write();
}

// `generate`, `import`, `hunt` and `incident` all add their seeds with appendSeeds.
describe.each([
  ["removing a quarantine entry", "quarantine.yaml", BLOCK, (dir) => removeEntries(parked(dir), ["b"])],
  ["adding and renewing entries", "quarantine.yaml", BLOCK, (dir) => addEntries(parked(dir), ["a", "c"].map(entry))],
  ["adding a seed", "seeds.yaml", "# Ours\n- id: a\n", addSeed],
  ["adding a seed in brackets", "seeds.yaml", "# Ours\n[{ id: a }]\n", addSeed],
  ["adding to the config", "canarygate.yaml", "# Ours\ntrials: 1\n", addRoute],
])("%s", (_, name, text, edit) => {
  test("keeps comments, CRLF and the byte-order mark", () => {
    const dir = folder({ [name]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
    edit(dir);
    expect(read(dir, name)).toMatch(/^\uFEFF# Ours\r\n/);
    expect(read(dir, name)).not.toMatch(/(?<!\r)\n/);
    expect(parse(read(dir, name).slice(1))).not.toEqual(parse(text));
  });

  test.skipIf(process.platform === "win32")("writes through a symbolic link, and keeps the file's mode", () => {
    const dir = folder({ "shared/real.yaml": text });
    const [link, real] = [path.join(dir, name), path.join(dir, "shared/real.yaml")];
    fs.chmodSync(real, 0o640);
    fs.symlinkSync("shared/real.yaml", link);
    edit(dir);
    expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect(read(dir, "shared/real.yaml")).not.toBe(text);
  });
});

test.skipIf(process.platform === "win32")("a link to a file that is not there yet stays a link", () => {
  const dir = folder();
  fs.symlinkSync("real.yaml", path.join(dir, "seeds.yaml"));
  addSeed(dir);
  expect(read(dir, "real.yaml")).toBe("- id: new\n");
});

test("a file in another encoding is refused, and left as it is", () => {
  const bytes = Buffer.from("\uFEFF- id: a\n", "utf16le");
  const dir = folder({ "seeds.yaml": bytes });
  expect(() => addSeed(dir)).toThrow(/not UTF-8/);
  expect(fs.readFileSync(path.join(dir, "seeds.yaml"))).toEqual(bytes);
});

test.each(["-\n  id: a\n  tags:\n    - x\n", "&all\n  - id: a\n", "- id: a\n...\n"])(
  "a seed joins the list in %j",
  (text) => {
    const dir = folder({ "seeds.yaml": text });
    addSeed(dir);
    expect(parse(read(dir, "seeds.yaml")).map(({ id }) => id)).toEqual(["a", "new"]);
  },
);
