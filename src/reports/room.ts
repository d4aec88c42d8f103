/** The causes, or parts of one, that a report has room for. The largest and a leak in the reply are never left out. */
export function withinRoom<T extends { inReply?: boolean }>(
  items: readonly T[],
  most: number,
  size: (item: T) => number,
): T[] {
  const largest = items.reduce<T | undefined>(
    (one, other) => (one && size(one) >= size(other) ? one : other),
    undefined,
  );
  const kept = new Set([largest, items.find(({ inReply }) => inReply)].filter((item) => item !== undefined));
  for (const item of items) if (kept.size < most) kept.add(item);
  return items.filter((item) => kept.has(item));
}

export const caseCount = ({ ids }: { ids: readonly string[] }): number => ids.length;
