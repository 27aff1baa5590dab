import { bitsOf, kindOf, type PlainType } from '../format';
import { type Extent, type Layout, levelBytes, levelSize } from '../layout';
import { fullScale, laneEncoder, lanesOf } from '../numbers';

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

/** Every mip level of a test pattern. */
export function patternData(name: PatternName, layout: Layout): Uint8Array[] {
  const type = layout.format.type as PlainType;
  const { channels } = layout.format;
  const encode = laneEncoder(type);
  const scale = kindOf(type) === 'float' || name === 'index' ? 1 : bitsOf(type) === 32 ? 255 : fullScale(type);
  return Array.from({ length: layout.levels }, (_, level) => {
    const size = levelSize(layout, level);
    const bytes = new Uint8Array(levelBytes(layout, level));
    const lanes = lanesOf(bytes, type);
    for (let lane = 0; lane < lanes.length; lane++) {
      lanes[lane] = encode(scale * shade(name, Math.floor(lane / channels), size));
    }
    return bytes;
  });
}

function shade(name: PatternName, index: number, [width, height]: Extent): number {
  const x = index % width;
  const y = Math.floor(index / width) % height;
  if (name === 'index') return index;
  if (name === 'zeros' || name === 'ones') return Number(name === 'ones');
  return name === 'gradient' ? (x + 0.5) / width : ((x >> 3) + (y >> 3)) & 1;
}
