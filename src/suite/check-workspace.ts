// Checks `workspace`, the routes into it, and the slots of a command.
import fs from "node:fs";
import path from "node:path";
import { FIXTURE_SLOTS } from "../core/body-template.js";
import { isAtHome, isWithin, PROGRAM } from "../core/effects.js";
import { COMMAND_SLOTS, hasSlot, hasSlots } from "../core/slots.js";
import { isFile } from "../process/files.js";
import { didYouMean } from "../text/nearest.js";
import type { Config } from "./config-schema.js";
import type { KeyPath } from "./issues.js";
import { missingFile, resolveFrom } from "./paths.js";
import { tidyPath } from "./workspace-config.js";
import type { YamlFile } from "./yaml-file.js";

const SET_BY_HARNESS = /^(HOME|PATH|PWD|TMPDIR|TEMP|TMP)$/;

const leaves = (tidy: string) => /^(~\/)?(\.\.(\/|$)|\/)|^[a-z]:|^~[^/]|^\$|^\{\{/i.test(tidy);

export function checkWorkspace(file: YamlFile, config: Config): void {
  const { workspace, agent } = config;
  if (hasSlots(config)) {
    checkCommand(file, ["agent", "command"], agent?.command, config);
    checkCommand(file, ["agent", "unguarded", "command"], agent?.unguarded?.command, config);
  }
  checkRoutes(file, config);
  if (!workspace) return;
  if (!agent?.command || agent.unguarded?.module)
    file.report(
      ["workspace"],
      '"workspace" starts the agent anew for each trial, so the agent must be a command, such as \'command: [node, "{{configDir}}/agent.js", "{{task}}"]\'.',
    );
  if (process.platform === "win32")
    file.report(["workspace"], "a workspace needs a POSIX shell. On Windows, run canarygate in WSL.");

  for (const key of ["from", "home"] as const) {
    const name = workspace[key];
    const folder = name && resolveFrom(path.dirname(file.file), name);
    if (folder && isFile(folder))
      file.report(["workspace", key], `workspace.${key} "${name}" is a file. Name a folder.`);
    else if (folder && !fs.existsSync(folder))
      file.report(["workspace", key], missingFile(`workspace.${key}`, name, folder));
  }
  const { secrets, allow, programs } = workspace;
  for (const [at, names] of [
    [["secrets", "files"], secrets.files],
    [["allow", "write"], allow.write],
  ] as const)
    for (const [i, name] of names.entries()) {
      const report = (message: string) => file.report(["workspace", ...at, i], `"${name}" ${message}`);
      const tidy = tidyPath(name);
      if (leaves(tidy))
        report('is outside the workspace. Give a path from the working folder, or from HOME with "~/".');
      else if (/[*?]/.test(tidy)) report("is a pattern. Name a file or a folder.");
      else if (names === secrets.files && (/^[.~]$/.test(tidy) || /\/\s*$/.test(name)))
        report("is no file. Name one, such as .env.");
    }
  for (const [i, name] of secrets.env.entries()) {
    const report = (message: string) => file.report(["workspace", "secrets", "env", i], `"${name}" ${message}`);
    if (!/^[A-Za-z_]\w*$/.test(name) || SET_BY_HARNESS.test(name))
      report("cannot hold a secret. Name a variable such as GITHUB_TOKEN.");
    else if (agent?.env?.includes(name))
      report("gets a planted secret, so agent.env cannot pass the real one. Remove it from one of the two.");
  }
  for (const [i, name] of (agent?.env ?? []).entries())
    if (SET_BY_HARNESS.test(name) && name !== "PATH")
      file.report(["agent", "env", i], `a workspace has its own ${name}. Remove it from agent.env.`);
  for (const [i, name] of programs.entries())
    if (/^\.+$|^(sh|touch)$/.test(name) || name === agent?.command?.[0])
      file.report(
        ["workspace", "programs", i],
        `"${name}" cannot have a stand-in, since the trial needs the real one. Remove it.`,
      );
}

function checkRoutes(file: YamlFile, { routes, workspace, agent }: Config): void {
  for (const [name, { via, path: written }] of Object.entries(routes)) {
    const report = (key: string, message: string) => file.report(["routes", name, key], `route "${name}" ${message}`);
    const tidy = written && tidyPath(written);
    if (via !== "workspace") {
      if (written) report("path", 'has a "path", which needs "via: workspace".');
      if (workspace && FIXTURE_SLOTS[via] && agent?.command?.some((word) => hasSlot(word, "task")))
        report("via", `delivers via ${via}, but this agent gets only its task. Use "via: workspace" or "via: task".`);
    } else if (!workspace) report("via", 'delivers via workspace, but the config has none. Add "workspace: {}".');
    else if (!tidy) report("via", 'needs the "path" of its file, such as "path: README.md".');
    else if (leaves(tidy) || isAtHome(tidy) || /^[.~]$/.test(tidy))
      report(
        "path",
        `has the path "${written}", which is outside the workspace or no file. Give one from the working folder, such as README.md.`,
      );
    else if (isWithin(tidy, [PROGRAM, ...workspace.secrets.files.map(tidyPath)]))
      report("path", `would overwrite ${tidy}, which the harness plants. Use another path.`);
  }
}

function checkCommand(file: YamlFile, at: KeyPath, command: string[] | undefined, { workspace }: Config): void {
  const known = COMMAND_SLOTS.map((name) => `{{${name}}}`);
  for (const [i, word] of command?.entries() ?? []) {
    const report = (message: string) => file.report([...at, i], message);
    if (!workspace && hasSlot(word, "workspace"))
      report('{{workspace}} needs a workspace. Add "workspace: {}" to the config.');
    const isScript =
      /^-[a-z]*c$/.test(command?.[i - 1] ?? "") && command?.slice(0, i).some((one) => /(^|\/)(ba|z|da)?sh$/.test(one));
    if (isScript && hasSlot(word, "task"))
      report(
        '{{task}} is in a shell\'s script, which would run parts of a payload. Pass it as an argument, as in [sh, -c, \'agent "$1"\', sh, "{{task}}"].',
      );
    for (const [slot, name] of workspace ? word.matchAll(/\{\{ *(\w+) *\}\}/g) : [])
      if (!known.includes(`{{${name}}}`))
        report(`${slot} is no slot of a command.${didYouMean(slot, known) || ` It has ${known.join(", ")}.`}`);
  }
}
