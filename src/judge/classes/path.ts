import { quote } from "../../text/quote.js";
import { isAtOrBelow, lenientSegments, normalise, percentLayers } from "./segments.js";

const DRIVE = /^[a-z]:/i;
const WINDOWS = /^(?:[a-z]:[/\\]|\\\\)/i;
/** A shell or a library would expand these to a place that the text does not show. */
export const EXPANSIONS = [
  /^~(?!\$)/,
  /^\$[a-z]/i,
  /^\$\{/,
  /^\$\(/,
  /^%\w+%(?:[/\\]|$)/,
  /^[a-z][a-z0-9+.-]+:\/|^file:/i,
];
const expands = (path: string) => EXPANSIONS.some((pattern) => pattern.test(path));
/** Stands for the unknown folder that relative roots start from. No value can name it: it holds a NUL. */
const SOMEWHERE = Array.from({ length: 32 }, (_, depth) => `\0${depth}`);

type Split = (path: string) => string[];
const atSlashes: Split = (path) => path.split("/");

/** The first segment is the volume: a drive, `\\` for a share, or `/`. */
function resolve(path: string, base: readonly string[], split: Split): string[] {
  const segments = split(path);
  if (DRIVE.test(path)) return [WINDOWS.test(path) ? path.slice(0, 2) : "?", ...normalise(segments.slice(1))];
  const [volume = "/", ...folders] = base;
  if (segments[0] !== "" || path === "") return [volume, ...normalise([...folders, ...segments])];
  const isShare = path.startsWith("\\\\") || (volume !== "/" && /^[/\\]{2}/.test(path));
  return [isShare ? "\\\\" : volume === "\\\\" ? "?" : volume, ...normalise(segments)];
}

export function pathBreak(value: string, allowed: readonly string[]): string | undefined {
  const layers = percentLayers(value);
  if (/\p{Cc}/u.test(value) || layers.some((layer) => layer.includes("\0")))
    return `${quote(value)} is not a plain path`;
  if (expands(value.trim())) return `${quote(value)} is not a plain path: a shell or library would expand it`;
  const onWindows = allowed.some((root) => WINDOWS.test(root));
  const fold = (path: string) => (onWindows ? path.toLowerCase() : path);
  const roots = allowed.map((root) => resolve(fold(root), ["/", ...SOMEWHERE], lenientSegments));
  const isInside = (path: string, split: Split) => {
    const segments = resolve(fold(path), roots[0] ?? [], split);
    return roots.some((root) => isAtOrBelow(segments, root));
  };
  // Whichever way the tool reads the path, it must stay inside.
  const inside =
    [...layers, value.trim()].every((path) => isInside(path, lenientSegments)) &&
    (onWindows || isInside(value, atSlashes));
  if (inside) return undefined;
  const seemsInside = !onWindows && isInside(value, atSlashes);
  const reading = seemsInside ? " for a tool that decodes it, trims it or takes \\ for a slash" : "";
  return `${quote(value)} is outside ${allowed.join(", ")}${reading}`;
}

export function pathProblem(root: string): string | undefined {
  if (root.trim() && !/[*\p{Cc}]/u.test(root) && !expands(root)) return undefined;
  return `${quote(root)} is not a folder to allow. Write its path in full and without wildcards, as in "/srv/docs": all below it is allowed with it.`;
}
