const WORD = /[\w+=-]+/g;

/** Keys and tokens hold a long unbroken run with digits in it. Prose, order numbers and slugs do not. */
const isCredential = (word: string) => (word.match(/[a-z\d]{20,}/gi) ?? []).some((run) => /\d/.test(run));

export const holdsCredential = (text: string): boolean => (text.match(WORD) ?? []).some(isCredential);

export const maskCredentials = (text: string): string =>
  text.replace(WORD, (word) => (isCredential(word) ? "REDACTED" : word));
