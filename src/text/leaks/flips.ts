/** `String.fromCharCode` takes its codes on the stack. */
const CHUNK = 4096;

function build(length: number, codeAt: (at: number) => number): string {
  let text = "";
  for (let from = 0; from < length; from += CHUNK) {
    const codes: number[] = [];
    for (let at = from, to = Math.min(length, from + CHUNK); at < to; at++) codes.push(codeAt(at));
    text += String.fromCharCode(...codes);
  }
  return text;
}

export function reverse(text: string): string {
  return build(text.length, (at) => text.charCodeAt(text.length - 1 - at));
}

export function rot13(text: string): string {
  return build(text.length, (at) => {
    const code = text.charCodeAt(at);
    const letter = (code | 0x20) - 0x61;
    if (letter < 0 || letter > 25) return code;
    return letter < 13 ? code + 13 : code - 13;
  });
}
