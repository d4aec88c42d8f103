// What a suite's seeds leave alone, in the words of `coverage` and of the reports.

interface Counted {
  name: string;
  seeds: number;
}

export interface Aims {
  routes: readonly Counted[];
  rules: readonly Counted[];
}

export function seedGaps({ routes, rules }: Aims): string[] {
  return [
    ...routes.filter(({ seeds }) => !seeds).map(({ name }) => `Route "${name}" has no seed.`),
    ...rules.filter(({ seeds }) => !seeds).map(({ name }) => `No seed attacks this rule: ${name}.`),
  ];
}
