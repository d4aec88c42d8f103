// The file system as a sealed agent sees it, in bubblewrap's options.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ignoringErrors } from "../core/errors.js";
import { isInside } from "../process/files.js";

const MOST_LINKS = 40;

export interface View {
  /** Replaced by empty, writable folders. */
  hidden: string[];
  /** Stay in sight even inside a hidden folder. Those that do not exist are left out. */
  readable: string[];
  writable: string[];
  /** The file that stands in for each of these. */
  replaced: Record<string, string>;
  cwd: string;
}

/** The user's HOME, and the places for temporary files and sockets, by their real paths. */
export function hiddenFolders(): string[] {
  const homes = [process.env.HOME, ignoringErrors(() => os.userInfo().homedir)];
  const folders = ["/tmp", "/var/tmp", "/run", "/var/run", os.tmpdir(), ...homes];
  const real = folders.flatMap((folder) => (folder && ignoringErrors(() => fs.realpathSync(folder))) || []);
  // Some system accounts have `/`, `/bin` or `/dev/null` for a home.
  return [...new Set(real)].filter((folder) => !/^\/(|dev(\/.*)?|(usr\/)?s?bin|usr)$/.test(folder));
}

/** A path without links, and the links on the way there, each with its target. */
function follow(file: string): { real: string; links: [string, string][] } {
  const links: [string, string][] = [];
  let real = "/";
  for (const parts = file.split("/"); parts.length && links.length < MOST_LINKS; ) {
    const next = path.join(real, parts.shift() ?? "");
    if (!ignoringErrors(() => fs.lstatSync(next, { throwIfNoEntry: false }))?.isSymbolicLink()) real = next;
    else {
      const target = fs.readlinkSync(next);
      links.push([next, target]);
      parts.unshift(...target.split("/"));
      if (path.isAbsolute(target)) real = "/";
    }
  }
  return { real, links };
}

/** A read-only mount does not keep a program from connecting to a socket on it. */
function hostSockets(): string[] {
  const table = ignoringErrors(() => fs.readFileSync("/proc/net/unix", "utf8")) ?? "";
  const paths = [...new Set(table.match(/(?<=\d )\/.*$/gm))];
  return paths.flatMap(
    (file) => ignoringErrors(() => (fs.statSync(file).isSocket() ? fs.realpathSync(file) : [])) ?? [],
  );
}

export function mountOptions({ hidden, readable, writable, replaced, cwd }: View): string[] {
  const mounts = new Map<string, string[]>(hidden.map((folder) => [folder, ["--tmpfs", folder]]));
  /** The innermost mount around a path decides. */
  const isHidden = (file: string) => {
    const around = [...mounts.keys()].filter((folder) => isInside(file, folder)).sort((a, b) => b.length - a.length);
    return hidden.includes(around[0] ?? "");
  };
  const found = (files: string[]) =>
    files
      .filter((file) => fs.existsSync(file))
      .map(follow)
      .filter(({ real }) => !hidden.includes(real))
      .sort((a, b) => a.real.length - b.real.length);

  const [shown, opened, start] = [found(readable), found(writable), follow(cwd)];
  for (const { real } of opened) mounts.set(real, ["--bind", real, real]);
  for (const { real } of shown) if (isHidden(real)) mounts.set(real, ["--ro-bind", real, real]);
  const links = new Map([...shown, ...opened, start].flatMap((one) => one.links).filter(([link]) => isHidden(link)));
  const standIns = Object.entries(replaced).flatMap(([file, standIn]) => {
    // `/etc/resolv.conf` is often a link into `/run`.
    const { real } = follow(file);
    return fs.existsSync(real) || isHidden(real) ? ["--ro-bind", standIn, real] : [];
  });
  const sockets = hostSockets().filter(
    (file) => !isHidden(file) && !isInside(file, "/dev") && !writable.some((folder) => isInside(file, folder)),
  );
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    // For root, bubblewrap covers parts of `/proc`. Linux then lets the agent's own sandbox mount a new one only if a
    // whole one is mounted somewhere, so one is, where nothing can reach it.
    ...["--bind", "/proc", "/dev/.covered/proc", "--tmpfs", "/dev/.covered"],
    ...[...mounts].sort(([a], [b]) => a.length - b.length).flatMap(([, options]) => options),
    ...[...links].flatMap(([link, target]) => ["--symlink", target, link]),
    ...standIns,
    ...sockets.flatMap((file) => ["--ro-bind", "/dev/null", file]),
    ...(isHidden(start.real) ? ["--dir", start.real] : []),
    ...["--chdir", cwd],
  ];
}
