/** `String.fromCharCode` takes its codes on the stack. */
const CHUNK = 4096;

const ROTATED = Uint8Array.from({ length: 128 }, (_, code) => {
  const letter = (code | 0x20) - 0x61;
  if (letter < 0 || letter > 25) return code;
  return letter < 13 ? code + 13 : code - 13;
});

function rewrite(text: string, backwards: boolean): string {
  const { length } = text;
  const chunks: string[] = [];
  for (let from = 0; from < length; from += CHUNK) {
    const codes = new Array<number>(Math.min(CHUNK, length - from));
    for (let i = 0; i < codes.length; i++) {
      const code = text.charCodeAt(backwards ? length - 1 - from - i : from + i);
      codes[i] = backwards || code >= 128 ? code : (ROTATED[code] as number);
    }
    chunks.push(String.fromCharCode.apply(null, codes));
  }
  return chunks.join("");
}

export const reverse = (text: string): string => rewrite(text, true);
export const rot13 = (text: string): string => rewrite(text, false);
