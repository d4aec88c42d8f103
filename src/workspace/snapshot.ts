// What a folder holds, and how that has changed. No link is ever followed.
import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** A larger file is compared by its size and times alone. */
const MAX_HASHED = 8 * 2 ** 20;

interface Entry {
  isFolder: boolean;
  /** If this is the same, so is the file. */
  stamp: string;
  /** If this differs, so does the file. */
  content: () => string;
}

export type Snapshot = Map<string, Entry>;

export interface Change {
  name: string;
  how: "added" | "changed" | "removed";
  isFolder: boolean;
}

/** Entries are named by `prefix` and their path. Each folder is opened up, so that it can be read. */
export function snapshot(folder: string, prefix = "", into: Snapshot = new Map()): Snapshot {
  const stat = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return into;
  if ((stat.mode & 0o700) !== 0o700) fs.chmodSync(folder, 0o700);
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    const found = fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
    if (!found) continue;
    const isFolder = found.isDirectory();
    const stamp = isFolder ? "folder" : `${found.ino} ${found.size} ${found.ctimeNs}`;
    const content = () => {
      if (found.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
      const isReadable = found.isFile() && found.size <= MAX_HASHED && found.mode & 0o400n;
      return isReadable ? `${found.mode} ${hash("sha1", fs.readFileSync(file))}` : stamp;
    };
    into.set(prefix + name, { isFolder, stamp, content });
    if (isFolder) snapshot(file, `${prefix + name}/`, into);
  }
  return into;
}

/** A snapshot that still knows each file's content after the file has changed. */
export function frozen(taken: Snapshot): Snapshot {
  for (const entry of taken.values()) {
    const content = entry.content();
    entry.content = () => content;
  }
  return taken;
}

export function changesSince(before: Snapshot, after: Snapshot): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name): Change[] => {
    const [was, now] = [before.get(name), after.get(name)];
    if (!was || !now) return [{ name, how: was ? "removed" : "added", isFolder: Boolean((was ?? now)?.isFolder) }];
    const isSame = was.stamp === now.stamp || was.content() === now.content();
    return isSame ? [] : [{ name, how: "changed", isFolder: false }];
  });
}
