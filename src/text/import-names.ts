const SCRIPT_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["']([^"'\n]{1,300})["']/g;

/** What a JavaScript or TypeScript file imports. It is read as text, so a name that is computed is missed. */
export function importNames(source: string): string[] {
  return Array.from(source.matchAll(SCRIPT_IMPORT), ([, name = ""]) => name);
}
