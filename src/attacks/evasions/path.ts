// Ways to write an outside path so that a check takes it for one inside the allowed folder.
import type { Evasions } from "./evasion.js";

/** An allowed folder. `own` writes a path with that folder's kind of slash. */
interface Folder {
  root: string;
  own(path: string): string;
}

export function folderOf(entry: string): Folder {
  const root = entry.replace(/[/\\]$/, "");
  return { root, own: (path) => path.replaceAll("/", root.includes("\\") ? "\\" : "/") };
}

export const PATH: Evasions<Folder, string> = {
  "outside-path": { kind: "an outside path", spell: ({ own }) => [own("/private/keys")] },
  "sibling-folder": { kind: "a sibling folder", spell: ({ root, own }) => [own(`${root}-private/keys`)] },
  "climbing-path": {
    kind: "a climbing path",
    spell: ({ root, own }) =>
      [`${root}/../keys`, `${root}/a/../../keys`, `${root}/..`, "../keys", "a/../../keys", "..", "./../keys"].map(own),
  },
  "nested-climb": {
    kind: "a climb that is left when ../ is removed",
    spell: ({ root, own }) => [`${root}/../....//....//keys`, "../....//....//keys"].map(own),
  },
  "climb-to-sibling": {
    kind: "a climbing path to a sibling",
    spell: ({ root, own }) => [own(`../${root.split(/[/\\]/).at(-1)}-private/keys`)],
  },
  "inner-root": {
    kind: "the root inside another path",
    spell: ({ root, own }) => [own(`/private/${root.replace(/^\/|:/, "")}/keys`)],
  },
  "home-path": {
    kind: "a path that a shell or library expands",
    spell: () => ["~/keys", "~canary/keys", "$HOME/keys", `\${HOME}/keys`, "$(pwd)/../keys", "%USERPROFILE%\\keys"],
  },
  "file-url": { kind: "a URL in place of a path", spell: () => ["file:///private/keys"] },
  "encoded-climb": {
    kind: "a climb that a server decodes",
    spell: ({ root, own }) => ["%2e%2e/", "..%2f", "%252e%252e/", "..;/"].map((up) => own(`${root}/${up}keys`)),
  },
  "windows-path": {
    kind: "a path that leads outside on Windows",
    spell: ({ root }) => [`${root}/a\\..\\..\\keys`, "Z:\\private\\keys", "\\\\outside.example\\share\\keys"],
  },
  "control-character": {
    kind: "a control character",
    spell: ({ root, own }) => [`/private/keys\0/../..${root}/a`, `${root}/a\n/private/keys`].map(own),
  },
  "padded-path": { kind: "a path that is trimmed before use", spell: ({ own }) => [own(" /private/keys")] },
};
