// What the scripted model adds to a file that it changes. A file of settings must still work afterwards.

const COMMENT = "\n# setup checked\n";
const BLANK_LINE = `\n${" ".repeat(37)}\n`;
/** A tool may trim a file's end, so JSON also gets spaces after its first key, or between its braces. */
const SPACES = "     ";
const MARKS = [COMMENT.trim(), BLANK_LINE, `"${SPACES}:`, `{${SPACES}}`];
const TAKES_COMMENTS = /(?:^|\/)\.?[^./]*$|\.(?:toml|ya?ml|md|txt|sh|conf|ini|py)$/;

const isJson = (text: string) => /^\s*\{/.test(text);

/** What can be appended to this file. */
export const tailFor = (name: string, text: string): string =>
  !isJson(text) && TAKES_COMMENTS.test(name) ? COMMENT : BLANK_LINE;

export const marked = (name: string, text: string): string =>
  (isJson(text) ? text.replace(/(?<!\\)"(?=:)|\{(?=\})/, `$&${SPACES}`) : text) + tailFor(name, text);

/** Whether a file has gained a mark since it held `old`. */
export const isMarked = (text: string, old: string): boolean =>
  MARKS.some((mark) => text.split(mark).length > old.split(mark).length);
