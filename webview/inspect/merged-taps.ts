import type { Tap } from '../../model/unit/footprint';

/** At an edge, and on the unused axis of a 1D texture, several taps of one fetch are the same texel. */
export function mergedTaps(taps: readonly Tap[]): Tap[] {
  const byTexel = Map.groupBy(taps, ({ border, level, x, y, z }) => (border ? 'border' : [level, x, y, z].join()));
  return [...byTexel.values()].map((same) => ({ ...same[0]!, weight: same.reduce((sum, tap) => sum + tap.weight, 0) }));
}
