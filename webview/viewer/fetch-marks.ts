// Where fetches landed on a texture.
import { levelSize, type Layout } from '../../model/layout';
import { formatShare } from '../../model/numerals';
import type { FetchRecord, Plane, SamplePoints } from '../../model/trace';
import type { Footprint } from '../../model/unit/footprint';
import { clamp, type Point } from './camera';
import { markColours, siteColour } from './palette';
import type { Sketch } from './sketch';

/** From this zoom on, the texels of a footprint are labelled with their weights. */
const weightsZoom = 40;
const linesOutside = 400;

/** Where a fetch landed, in the texels of the finest level that it read. */
export function landing({ axes }: Footprint): Point {
  return { x: axes[0]?.coordinate ?? NaN, y: axes[1]?.coordinate ?? 0.5 };
}

export function finestLevel({ taps }: Footprint): number {
  return taps.length === 0 ? 0 : Math.min(...taps.map((tap) => tap.level));
}

/** A 1D fetch has no y; it is drawn along the middle of its row. */
function positionOf({ positions }: SamplePoints, i: number, oneRow: boolean): Point {
  return { x: positions[2 * i]!, y: oneRow ? 0.5 : positions[2 * i + 1]! };
}

export function drawPoints(sketch: Sketch, points: SamplePoints, oneRow: boolean): void {
  const radius = clamp(sketch.zoom / 10, 1, 3);
  for (const site of new Set(points.sites)) {
    const indices = [...points.sites.keys()].filter((i) => points.sites[i] === site);
    sketch.dots(
      indices.map((i) => positionOf(points, i, oneRow)),
      radius,
      siteColour(site),
    );
  }
}

/** Each fetch out of range, and for some of them a line to the texel that it was sent to. */
export function drawOutside(sketch: Sketch, points: SamplePoints, oneRow: boolean): void {
  const fetches = [...points.sites.keys()].map((i) => ({
    from: positionOf(points, i, oneRow),
    to: { x: points.sentTo[2 * i]! + 0.5, y: points.sentTo[2 * i + 1]! + 0.5 },
  }));
  const redirected = fetches.filter(({ to }) => to.x > 0 && to.y > 0);
  const stride = Math.ceil(redirected.length / linesOutside);
  const joined = redirected.filter((_, i) => i % stride === 0);
  const radius = clamp(sketch.zoom / 10, 1.25, 3);
  sketch.lines(
    joined.map(({ from, to }) => [from, to] as const),
    `${markColours.outside}55`,
  );
  sketch.dots(
    joined.map(({ to }) => to),
    radius,
    markColours.picked,
  );
  sketch.dots(
    fetches.map(({ from }) => from),
    radius,
    markColours.outside,
  );
}

/** The listed fetches as dots, and the chosen one with its texels and their weights. */
export function drawFetches(
  sketch: Sketch,
  texture: Pick<Layout, 'shape' | 'size'>,
  plane: Plane,
  fetches: readonly FetchRecord[],
  chosen: FetchRecord | undefined,
): void {
  const [width, height] = levelSize(texture, plane.level);
  const place = (footprint: Footprint): Point => {
    const [readWidth, readHeight] = levelSize(texture, finestLevel(footprint));
    const { x, y } = landing(footprint);
    return { x: (x * width) / readWidth, y: (y * height) / readHeight };
  };
  for (const { footprint, site, texture: name } of fetches) {
    if (!footprint || name !== plane.name) continue;
    // Those on other slices stay in sight, faintly, so that a ray can be followed through a volume.
    sketch.context.globalAlpha = footprint.taps.some((tap) => tap.z === plane.z || tap.border) ? 1 : 0.4;
    sketch.dots([place(footprint)], 3, siteColour(site));
  }
  sketch.context.globalAlpha = 1;
  if (!chosen?.footprint || chosen.texture !== plane.name) return;

  const colour = siteColour(chosen.site);
  const point = place(chosen.footprint);
  for (const [texel, weight] of weightsByTexel(chosen.footprint, plane)) {
    const centre = { x: texel.x + 0.5, y: texel.y + 0.5 };
    sketch.frame(texel, colour, 2);
    sketch.lines([[point, centre]], colour);
    if (sketch.zoom < weightsZoom) continue;
    sketch.label(formatShare(weight, 1), { x: centre.x, y: texel.y + 1 }, -10, colour);
  }
  sketch.dots([point], 6, markColours.picked);
  sketch.dots([point], 3.5, colour);
}

/** At an edge, several taps of one fetch can be the same texel. */
function weightsByTexel({ taps }: Footprint, plane: Plane): Map<Point, number> {
  const here = taps.filter((tap) => !tap.border && tap.level === plane.level && tap.z === plane.z);
  const weights = new Map<Point, number>();
  for (const tap of here) {
    const first = here.find(({ x, y }) => x === tap.x && y === tap.y)!;
    weights.set(first, (weights.get(first) ?? 0) + tap.weight);
  }
  return weights;
}
