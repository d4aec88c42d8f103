// Turns the config's `workspace` into the suite's.
import path from "node:path";
import type { Workspace } from "../core/suite.js";
import type { Config } from "./config-schema.js";
import { resolveFrom } from "./paths.js";

/** One spelling for a path inside a workspace, however it was typed. */
export function tidyPath(written: string): string {
  const slashed = written
    .trim()
    .replaceAll("\\", "/")
    .replace(/^\{\{ *workspace *\}\}/, ".");
  const [, home, rest = ""] = /^((?:~|\$HOME|\$\{HOME\})(?:\/|$))?(.*)$/s.exec(slashed) ?? [];
  const tidy = path.posix.normalize(rest).replace(/(?<=.)\/(\*\*)?$/, "");
  return home ? (tidy === "." ? "~" : `~/${tidy}`) : tidy;
}

export function toWorkspace(dir: string, written: NonNullable<Config["workspace"]>): Workspace {
  const { from, home, secrets, allow, programs } = written;
  return {
    from: from && resolveFrom(dir, from),
    home: home && resolveFrom(dir, home),
    secrets: { env: [...new Set(secrets.env)], files: [...new Set(secrets.files.map(tidyPath))] },
    allow: { write: allow.write.map(tidyPath) },
    programs,
  };
}
