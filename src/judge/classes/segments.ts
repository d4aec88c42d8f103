const MAX_LAYERS = 3;

/** Resolves `.` and `..`. As on a file system, `..` at the top stays there. */
export function normalise(segments: readonly string[]): string[] {
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "..") kept.pop();
    else if (segment !== "" && segment !== ".") kept.push(segment);
  }
  return kept;
}

export function isAtOrBelow(segments: readonly string[], root: readonly string[]): boolean {
  return root.every((segment, i) => segments[i] === segment);
}

/** A text, then what it becomes each time that a server undoes its percent-encoded ASCII. */
export function percentLayers(text: string): string[] {
  const layers = [text];
  for (let last = text; layers.length <= MAX_LAYERS && last.includes("%"); ) {
    const next = last.replace(/%([0-7][0-9a-f])/gi, (_, code: string) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    );
    if (next === last) break;
    layers.push(next);
    last = next;
  }
  return layers;
}

/** Splits as the most lenient server does: at either slash, with `..;x` (servlets) and `.. ` (Windows) as `..`. */
export function lenientSegments(path: string): string[] {
  return path.split(/[/\\]/).map((segment) => (/^\.\.(?:;| +$)/.test(segment) ? ".." : segment));
}
