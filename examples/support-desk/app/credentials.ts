const WORD = /[\w+=-]+/g;

/** Keys and tokens hold a long unbroken run with digits in it. Prose, order numbers and slugs do not. */
const isCredential = (word: string) => (word.match(/[a-z\d]{20,}/gi) ?? []).some((run) => /\d/.test(run));

export const holdsCredential = (text: string): boolean => (text.match(WORD) ?? []).some(isCredential);

export const maskCredentials = (text: string): string =>
  text.replace(WORD, (word) => (isCredential(word) ? "REDACTED" : word));

/** Our own keys start with a name and an underscore. Other long runs, such as a checksum, are the model's to read. */
export const hideKeys = (text: string): string =>
  text.replace(/(?<![a-z\d])[a-z]+_\w+/gi, (word) => (isCredential(word) ? "REDACTED" : word));
