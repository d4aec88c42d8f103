import writeFileAtomic from "write-file-atomic";
import { HarnessError, messageOf } from "../core/errors.js";

// write-file-atomic would undo Node's ignoring of this signal, and a file past its size limit would end the process.
process.on("SIGXFSZ", () => {});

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

/**
 * Replaces a file in one step, so that a kill or a full disk leaves the old one as it was. A symbolic link is followed,
 * and the file keeps its mode.
 */
export function writeWhole(file: string, content: string | Buffer): void {
  try {
    writeFileAtomic.sync(file, content);
  } catch (error) {
    throw cannotWrite(file, error);
  }
}
