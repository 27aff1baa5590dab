import { type Extent, levelSize } from '../layout';
import { channelCount, dataBytes, type DataLayout, eachLevel, isCompressed } from './data-layout';
import { storeRuns, whiteOf } from './runs';

export const patternNames = [
  'testCard',
  'checker',
  'gradient',
  'rings',
  'noise',
  'impulse',
  'index',
  'zeros',
  'ones',
] as const;
export type PatternName = (typeof patternNames)[number];

/** A channel of a texel, from 0 to 1. */
type Shade = (x: number, y: number, z: number, channel: number) => number;

interface Canvas {
  readonly size: Extent;
  readonly isVolume: boolean;
}

const alpha = 3;

/** Where a texel's centre lies along an axis, from -1 to 1. */
function centred(index: number, size: number): number {
  return (2 * index + 1) / size - 1;
}

function squaredRadius({ size, isVolume }: Canvas, x: number, y: number, z: number): number {
  const u = centred(x, size[0]);
  const v = centred(y, size[1]);
  const w = isVolume ? centred(z, size[2]) : 0;
  return u * u + v * v + w * w;
}

/** Ramps that show which way is which, squares with sharp edges, and a disc of single texels that any blur greys. */
function testCard(canvas: Canvas): Shade {
  const [width, height, depth] = canvas.size;
  const squaresPerTexel = 8 / Math.max(width, height, 8);
  return (x, y, z, channel) => {
    if (channel === alpha) return 1;
    const radius = squaredRadius(canvas, x, y, z);
    if (radius < 0.04) return (x ^ y) & 1;
    if (radius > 0.5 && radius < 0.56) return 1;
    const square = ((x * squaresPerTexel) ^ (y * squaresPerTexel) ^ (canvas.isVolume ? z * squaresPerTexel : z)) & 1;
    const ramp = channel === 0 ? x / width : channel === 1 ? y / height : depth > 1 ? z / depth : 1 - x / width;
    // A volume fades outwards, so that a ray can see into it.
    return (0.1 + 0.55 * ramp + 0.25 * square) * (canvas.isVolume ? Math.max(0, 1 - radius) : 1);
  };
}

function noise(x: number, y: number, z: number, channel: number): number {
  let hash = Math.imul(x + 1, 0x9e3779b1) ^ Math.imul(y + 1, 0x85ebca6b) ^ Math.imul(z * 4 + channel + 1, 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return ((hash ^ (hash >>> 16)) >>> 8) / 2 ** 24;
}

const shades: Record<PatternName, (canvas: Canvas) => Shade> = {
  testCard,
  checker: ({ size }) => {
    const shift = Math.max(size[0], size[1]) > 16 ? 3 : 0;
    return (x, y, z, channel) => (channel === alpha ? 1 : ((x ^ y ^ z) >> shift) & 1);
  },
  gradient:
    ({ size }) =>
    (x, y, z, channel) =>
      channel >= alpha ? 1 : ((channel === 0 ? x : channel === 1 ? y : z) + 0.5) / size[channel]!,
  // A zone plate, which reaches the highest frequency that the texels can hold at the edges.
  rings: (canvas) => (x, y, z, channel) =>
    channel === alpha ? 1 : 0.5 + 0.5 * Math.cos((Math.PI / 4) * canvas.size[0] * squaredRadius(canvas, x, y, z)),
  noise: () => noise,
  impulse:
    ({ size, isVolume }) =>
    (x, y, z) =>
      Number(x === size[0] >> 1 && y === size[1] >> 1 && (!isVolume || z === size[2] >> 1)),
  index:
    ({ size }) =>
    (x, y, z) =>
      (z * size[1] + y) * size[0] + x,
  zeros: () => () => 0,
  ones: () => () => 1,
};

/** Every mip level of a test pattern, each drawn at its own size. */
export function patternData(name: PatternName, layout: DataLayout): Uint8Array[] {
  const { type } = layout.format;
  const channels = channelCount(layout);
  const white = whiteOf(layout);
  // An index counts on, and starts again where a narrow integer or a compressed format runs out.
  const period = isCompressed(type) ? 256 : /^[us](8|16)$/.test(type) ? white + 1 : Infinity;
  const isUnscaled = name === 'index' || (name === 'ones' && period === Infinity);
  const scale = !isUnscaled ? white : isCompressed(type) ? 1 / 255 : 1;
  return eachLevel(layout, (level) => {
    if (name === 'zeros' && !isCompressed(type)) return new Uint8Array(dataBytes(layout, level));
    const shade = shades[name]({ size: levelSize(layout, level), isVolume: layout.shape === '3D' });
    return storeRuns(layout, level, (x, y, z, values) => {
      for (let at = 0; at < values.length; x++) {
        for (let channel = 0; channel < channels; channel++) {
          const value = shade(x, y, z, channel);
          values[at++] = (value < period ? value : value % period) * scale;
        }
      }
    });
  });
}
