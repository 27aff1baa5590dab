/** At most `count` of the items, spread over all of them without falling into step with rows or loops. */
export function evenSample<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  const jitter = (n: number): number => (n * 0.618034) % 1;
  return Array.from({ length: count }, (_, n) => items[Math.floor(((n + jitter(n)) * items.length) / count)]!);
}
