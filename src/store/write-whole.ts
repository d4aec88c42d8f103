import fs from "node:fs";
import { HarnessError, messageOf } from "../core/errors.js";

const CAUSES: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is over this system's size limit",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  EISDIR: "it is a folder",
  ENOTDIR: "a file stands where a folder should be",
  EEXIST: "a file stands where a folder should be",
};

export function cannotWrite(target: string, error: unknown): HarnessError {
  return new HarnessError(
    `cannot write ${target}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error)}`,
  );
}

/** Replaces a file in one step, so that a kill or a full disk leaves the old one as it was. */
export function writeWhole(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw cannotWrite(file, error);
  }
}
