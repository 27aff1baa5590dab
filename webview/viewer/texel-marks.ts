// The grid, centres and numbers that appear as single texels come into view.
import { formatValue } from '../../model/numerals';
import type { Tile } from '../../model/trace';
import type { Point } from './camera';
import { markColours } from './palette';
import type { Sketch } from './sketch';

/** Zooms, in pixels for a texel. */
const gridZoom = 12;
const centresZoom = 24;
const lineHeight = 14;
const channelTints = ['#ffb3b0', '#a8eab8', '#b0d2ff', '#ffffff'];

/** The least zoom at which texels show their numbers. */
export function numbersZoom(channels: number): number {
  return Math.max(52, 2 * lineHeight * Math.ceil(channels / 2) + 24);
}

export function valuesAt(tile: Tile, { x, y }: Point): number[] | undefined {
  const column = Math.floor((x - tile.x) / tile.step);
  const row = Math.floor((y - tile.y) / tile.step);
  if (column < 0 || row < 0 || column >= tile.width || row >= tile.height) return undefined;
  const start = (row * tile.width + column) * tile.channels;
  return [...tile.values.subarray(start, start + tile.channels)];
}

export function drawGrid(sketch: Sketch): void {
  if (!sketch.visible || sketch.zoom < gridZoom) return;
  const { x, y, width, height } = sketch.visible;
  const line = (x0: number, y0: number, x1: number, y1: number): [Point, Point] => [
    { x: x0, y: y0 },
    { x: x1, y: y1 },
  ];
  const lines: [Point, Point][] = [];
  for (let i = x; i <= x + width; i++) lines.push(line(i, y, i, y + height));
  for (let j = y; j <= y + height; j++) lines.push(line(x, j, x + width, j));
  sketch.lines(lines, markColours.grid);
  if (sketch.zoom < centresZoom) return;
  const [armX, armY] = [5 / sketch.projection.scaleX, 5 / sketch.projection.scaleY];
  const crosses = visibleCentres(sketch).flatMap((centre) => [
    line(centre.x - armX, centre.y, centre.x + armX, centre.y),
    line(centre.x, centre.y - armY, centre.x, centre.y + armY),
  ]);
  // Dark beside light, so that they show on any grey.
  sketch.lines(crosses, '#00000060', 3);
  sketch.lines(crosses, '#ffffffb0');
}

/** Half of the channels stand above the centre and half below, which leaves the centre clear. */
export function drawNumbers(sketch: Sketch, tile: Tile, channels: readonly boolean[]): void {
  const shown = [...channels.keys()].filter((channel) => channels[channel]);
  if (tile.step > 1 || sketch.zoom < numbersZoom(shown.length)) return;
  const digits = sketch.zoom < 64 ? 3 : sketch.zoom < 110 ? 4 : undefined;
  const above = Math.ceil(shown.length / 2);
  for (const centre of visibleCentres(sketch)) {
    const values = valuesAt(tile, centre);
    if (!values) continue;
    shown.forEach((channel, line) => {
      const offset = (line - above + (line < above ? 0 : 1)) * lineHeight;
      const colour = tile.channels === 1 ? markColours.picked : channelTints[channel]!;
      sketch.label(formatValue(values[channel]!, digits), centre, offset, colour);
    });
  }
}

function visibleCentres({ visible }: Sketch): Point[] {
  if (!visible) return [];
  const { x, y, width, height } = visible;
  return Array.from({ length: width * height }, (_, i) => ({
    x: x + (i % width) + 0.5,
    y: y + Math.floor(i / width) + 0.5,
  }));
}
