// An image of one row, as a line for each channel above the strip of its texels.
import { clamp } from '../../model/numbers';
import { formatValue } from '../../model/numerals';
import type { Tile } from '../../model/trace';
import { type Point, toPixel } from './camera';
import { channelColours, markColours } from './palette';
import type { Range } from './renderer';
import type { Sketch } from './sketch';

interface Label extends Point {
  readonly text: string;
  readonly colour: string;
}

const padding = 20;
const lineHeight = 12;
/** Zooms from which each texel gets a dot, and its number. */
const dotsZoom = 8;
const numbersZoom = 48;

export function drawPlot(sketch: Sketch, tile: Tile, channels: readonly boolean[], [low, high]: Range): void {
  const { context, projection, visible } = sketch;
  if (!visible) return;
  const bottom = projection.top - padding / 2;
  const heightOf = (value: number): number =>
    clamp(bottom - ((value - low) / (high - low)) * (bottom - padding), 0, projection.top);
  context.font = `11px ${sketch.fontFamily}`;
  context.textBaseline = 'bottom';
  drawScale(sketch, [low, (low + high) / 2, high], heightOf);

  const first = Math.max(0, Math.floor((visible.x - tile.x) / tile.step) - 1);
  const last = Math.min(tile.width - 1, Math.ceil((visible.x + visible.width - tile.x) / tile.step));
  const labels: Label[] = [];
  for (const channel of [...channels.keys()].filter((candidate) => channels[candidate])) {
    const colour = channelColours[tile.channels === 1 ? 2 : channel]!;
    const line = new Path2D();
    let drawing = false;
    context.fillStyle = colour;
    for (let i = first; i <= last; i++) {
      const value = tile.values[i * tile.channels + channel]!;
      const { x } = toPixel(projection, { x: tile.x + i * tile.step + 0.5, y: 0 });
      const y = heightOf(value);
      if (Number.isFinite(value)) {
        line[drawing ? 'lineTo' : 'moveTo'](x, y);
        if (sketch.zoom >= dotsZoom) context.fillRect(x - 2, y - 2, 4, 4);
        if (sketch.zoom >= numbersZoom) labels.push({ text: formatValue(value, 4), x, y: y - 4, colour });
      }
      drawing = Number.isFinite(value);
    }
    sketch.stroke(line, colour, 1.5);
  }
  drawLabels(context, labels);
}

/** Where the channels of a texel lie close, their numbers are stacked. */
function drawLabels(context: CanvasRenderingContext2D, labels: readonly Label[]): void {
  context.textAlign = 'center';
  for (const ofTexel of Map.groupBy(labels, ({ x }) => x).values()) {
    let above = 0;
    for (const { text, x, y, colour } of ofTexel.toSorted((a, b) => a.y - b.y)) {
      above = Math.max(y, above + lineHeight);
      context.fillStyle = colour;
      context.fillText(text, x, above);
    }
  }
}

function drawScale(sketch: Sketch, values: readonly number[], heightOf: (value: number) => number): void {
  const { context } = sketch;
  context.textAlign = 'left';
  context.fillStyle = sketch.foreground;
  for (const value of values) {
    const rule = new Path2D();
    rule.moveTo(0, heightOf(value));
    rule.lineTo(sketch.view.width, heightOf(value));
    sketch.stroke(rule, markColours.grid, 1);
    context.fillText(formatValue(value, 4), 4, heightOf(value) - 2);
  }
}
