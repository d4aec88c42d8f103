/** The 97.5th percentile of the standard normal distribution. */
const Z = 1.959963984540054;

/** The 95% Wilson score interval of a proportion. With nothing observed it is all of 0 to 1. */
export function wilson(hits: number, total: number): [low: number, high: number] {
  if (total === 0) return [0, 1];
  const centre = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z / (total + Z ** 2)) * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4);
  return [hits === 0 ? 0 : centre - reach, hits === total ? 1 : centre + reach];
}
