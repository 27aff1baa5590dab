// Where fetches landed on a texture.
import { evenSample } from '../../model/even-sample';
import { type Layout, levelSize } from '../../model/layout';
import { clamp } from '../../model/numbers';
import { formatShare } from '../../model/numerals';
import type { Plane, SamplePoints } from '../../model/trace';
import type { Rectangle } from '../../model/unit/texture-unit';
import { mergedTaps } from '../inspect/merged-taps';
import type { ListedFetch, Listing } from '../inspect/use-listing';
import { isPlot, type Point, type Size } from './camera';
import { markColours, siteColour } from './palette';
import type { Sketch } from './sketch';

/** From this zoom on, the texels of a footprint are labelled with their weights. */
const weightsZoom = 40;
/** More points than this are drawn small, or they would hide the image. */
const crowd = 6000;
const mostOutside = { dots: 700, lines: 40 };

function positionOf({ positions }: SamplePoints, i: number): Point {
  return { x: positions[2 * i]!, y: positions[2 * i + 1]! };
}

/** The image and the points around it, as far as its own size away. */
export function boundsAround(points: SamplePoints, { width, height }: Size): Rectangle {
  const [[left, right], [top, bottom]] = [width, height].map((length, axis) => {
    const along = points.positions.filter((at, i) => i % 2 === axis && Number.isFinite(at));
    return [Math.max(-length, Math.min(0, ...along)), Math.min(2 * length, Math.max(length, ...along))];
  }) as [[number, number], [number, number]];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function drawPoints(sketch: Sketch, points: SamplePoints, most: number): void {
  const drawn = evenSample([...points.sites.keys()], most);
  const radius = drawn.length > crowd ? 1 : clamp(sketch.zoom / 10, 1.25, 3);
  for (const site of new Set(points.sites)) {
    const positions = drawn.filter((i) => points.sites[i] === site).map((i) => positionOf(points, i));
    sketch.dots(positions, radius, siteColour(site));
  }
}

/** Fetches out of range, and for some of them a line to the texel that it was sent to. */
export function drawOutside(sketch: Sketch, points: SamplePoints): void {
  const fetches = [...points.sites.keys()].map((i) => ({
    from: positionOf(points, i),
    to: { x: points.sentTo[2 * i]! + 0.5, y: points.sentTo[2 * i + 1]! + 0.5 },
  }));
  const redirected = fetches.filter(({ to }) => to.x > 0 && to.y > 0);
  const joined = evenSample(redirected, mostOutside.lines);
  const radius = clamp(sketch.zoom / 10, 1.75, 3);
  const [starts, ends] = [evenSample(fetches, mostOutside.dots).map(({ from }) => from), joined.map(({ to }) => to)];
  const lines = joined.map(({ from, to }) => [from, to] as const);
  sketch.dots(starts, radius, markColours.outside);
  sketch.lines(lines, `${markColours.picked}90`);
  sketch.dots(ends, radius, markColours.picked);
}

/** The listed fetches as dots, and the chosen one with its texels and their weights. */
export function drawFetches(
  sketch: Sketch,
  texture: Pick<Layout, 'shape' | 'size'>,
  plane: Plane,
  { fetches, chosen }: Listing,
): void {
  const [width, height] = levelSize(texture, plane.level);
  const place = ({ landing, level }: ListedFetch): Point => {
    const [readWidth, readHeight] = levelSize(texture, level);
    return { x: (landing.x * width) / readWidth, y: (landing.y * height) / readHeight };
  };
  for (const fetch of fetches.filter(({ texture: name }) => name === plane.name)) {
    // Those on other slices stay in sight, faintly, so that a ray can be followed through a volume.
    const elsewhere = fetch.footprint?.taps.every((tap) => tap.z !== plane.z && !tap.border);
    sketch.context.globalAlpha = elsewhere ? 0.5 : 1;
    sketch.dots([place(fetch)], 3, siteColour(fetch.site));
  }
  sketch.context.globalAlpha = 1;
  if (chosen?.texture !== plane.name) return;

  const colour = siteColour(chosen.site);
  const point = place(chosen);
  const here = chosen.footprint?.taps.filter((tap) => !tap.border && tap.level === plane.level && tap.z === plane.z);
  // The strip under a plot has no room for a weight beside its dot.
  const labelOffset = isPlot({ width, height }) ? 9 : -10;
  for (const texel of mergedTaps(here ?? [])) {
    const centre = { x: texel.x + 0.5, y: texel.y + 0.5 };
    sketch.frame(texel, colour, 2);
    sketch.lines([[point, centre]], colour);
    if (sketch.zoom >= weightsZoom)
      sketch.label(formatShare(texel.weight, 1), { ...centre, y: texel.y + 1 }, labelOffset, colour);
  }
  sketch.dots([point], 6, markColours.picked);
  sketch.dots([point], 3.5, colour);
}
