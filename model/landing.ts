// Where a fetch, or a surface access, is drawn on its texture.
import { type FetchFunction, isSurfaceAccess } from './fetch-functions';
import { elementBytes } from './format';
import type { Layout } from './layout';
import type { SamplePoints } from './trace';
import type { FetchArguments } from './unit/fetch-arguments';
import type { Footprint } from './unit/footprint';

/** In texels of the finest level that was read. */
export interface Landing {
  /** Before addressing. NaN where the fetch read nothing. */
  readonly x: number;
  readonly y: number;
  /** The texel that it was sent to; -1 is the border. */
  readonly sentTo: readonly [number, number];
  readonly outOfRange: boolean;
}

/** A surface access has no footprint. An index is drawn on its texel's centre, and a 1D fetch in the middle of the row. */
export function landingOf(
  fetch: FetchFunction,
  at: FetchArguments,
  texture: Pick<Layout, 'format' | 'size'> | undefined,
  footprint: Footprint | undefined,
): Landing {
  if (texture && isSurfaceAccess(fetch)) {
    const [x, y] = [Math.floor(at.x / elementBytes(texture.format)), at.y];
    const outOfRange = x < 0 || y < 0 || x >= texture.size[0] || y >= texture.size[1];
    return { x: x + 0.5, y: y + 0.5, sentTo: outOfRange ? [-1, -1] : [x, y], outOfRange };
  }
  const axes = footprint?.axes ?? [];
  const [sentX = -1, sentY = 0] = axes.map(({ texels, fraction }) => texels[fraction > 0.5 ? 1 : 0]);
  return {
    x: (axes[0]?.coordinate ?? NaN) + (fetch.variant === 'index' ? 0.5 : 0),
    y: axes[1]?.coordinate ?? 0.5,
    sentTo: [sentX, sentY],
    outOfRange: axes.some((axis) => axis.outOfRange),
  };
}

export function samplePointsOf(total: number, landings: readonly (Landing & { site: number })[]): SamplePoints {
  return {
    total,
    positions: Float32Array.from(landings.flatMap(({ x, y }) => [x, y])),
    sentTo: Int32Array.from(landings.flatMap(({ sentTo }) => sentTo)),
    outOfRange: Uint8Array.from(landings, ({ outOfRange }) => Number(outOfRange)),
    sites: Uint32Array.from(landings, ({ site }) => site),
  };
}
