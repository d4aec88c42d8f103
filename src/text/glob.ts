import { cached } from "../core/cache.js";

const PART = /\*+|\?|\[!?[\w-]+\]|\{[\w+/,-]*\}|[^\w/-]/g;
const compiled = new Map<string, RegExp>();

function toSource(part: string): string {
  if (part.startsWith("*")) return ".*";
  if (part === "?") return ".";
  if (part.length === 1) return `\\${part}`;
  if (part.startsWith("[")) return part.replace("!", "^");
  return `(?:${part.slice(1, -1).replaceAll("+", "\\+").replaceAll(",", "|")})`;
}

function compile(glob: string): RegExp {
  try {
    return new RegExp(`^${glob.replace(PART, toSource)}$`);
  } catch {
    // A range such as [z-a] holds nothing.
    return /(?!)/;
  }
}

/** Whether a glob matches a whole id. `*` also matches the slash; `?`, `[0-9]` and `{a,b}` work as in a shell. */
export function matchesCase(glob: string, caseId: string): boolean {
  return cached(compiled, glob, () => compile(glob)).test(caseId);
}
