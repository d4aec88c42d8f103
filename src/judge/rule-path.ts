// How a rule names its argument. The judge, the config check and the argument maker all read a path this way.

export const EVERY = "*";

/** `a.0.b` and `a[0][b]` have the same steps, and so have `a.*` and `a[]`. */
export function stepsOf(path: string): string[] {
  return path.replace(/\.?\[(["']?)([^[\]]*?)\1\]/g, (_, _quote, step) => `.${step || EVERY}`).split(".");
}

/** Whether a step can pick elements of a list. */
export const isPosition = (step: string): boolean => step === EVERY || /^\d+$/.test(step);

/** The steps that remain below a key, if the path leads through it. A key such as `ids[]` or `a.b` takes up several. */
export function stepsBelow(key: string, steps: readonly string[]): string[] | undefined {
  if (steps[0] === EVERY) return steps.slice(1);
  const taken = stepsOf(key);
  return taken.every((step, i) => steps[i] === step || steps[i] === EVERY) ? steps.slice(taken.length) : undefined;
}

/** The key that takes up most of the path, with the steps that remain. */
export function enter(keys: readonly string[], steps: readonly string[]): [key: string, rest: string[]] | undefined {
  const ways = keys.flatMap((key): [string, string[]][] => {
    const rest = stepsBelow(key, steps);
    return rest ? [[key, rest]] : [];
  });
  return ways.sort(([, a], [, b]) => a.length - b.length)[0];
}
