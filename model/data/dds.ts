import { volumeOf } from '../launch';
import { cubeFaces, fullMipChain, levelSize } from '../layout';
import type { Shape } from '../texture';
import { type DataFile, latin1, refuse, requireBytes, viewOf } from './data-file';
import { dataBytes, type DataLayout, eachLevel, totalBytes } from './data-layout';
import { type DdsFormat, dxgiFormats, legacyFormats, packed } from './dds-formats';
import { storeRuns, whiteOf } from './runs';

/** Byte offsets in the file. Those from `dxgiFormat` on are in the DX10 header. */
const fields = {
  height: 12,
  width: 16,
  depth: 24,
  levels: 28,
  pixelFlags: 80,
  code: 84,
  bitCount: 88,
  masks: 92,
  caps2: 112,
  dxgiFormat: 128,
  dimension: 132,
  miscFlags: 136,
  arraySize: 140,
} as const;
const pixelFlags = { alphaPixels: 0x1, alphaOnly: 0x2, code: 0x4, rgb: 0x40, luminance: 0x20000 } as const;
const caps2 = { cubemap: 0x200, allFaces: 0xfc00, volume: 0x200000 } as const;
const dimensions = { line: 2, volume: 4 } as const;
const cubeFlag = 0x4;

class Header {
  readonly isExtended: boolean;
  readonly length: number;

  constructor(private readonly bytes: Uint8Array) {
    this.isExtended = latin1(bytes, fields.code, 4) === 'DX10';
    this.length = this.isExtended ? 148 : 128;
    requireBytes(bytes, this.length, 'its header');
  }

  field(name: keyof typeof fields, index = 0): number {
    return viewOf(this.bytes).getUint32(fields[name] + 4 * index, true);
  }

  format(): DdsFormat {
    if (this.isExtended) {
      const number = this.field('dxgiFormat');
      return dxgiFormats.get(number) ?? refuse(`has DXGI format ${number}, which cannot be read`);
    }
    const flags = this.field('pixelFlags');
    if (flags & pixelFlags.code) {
      const code = this.field('code') < 256 ? this.field('code') : latin1(this.bytes, fields.code, 4);
      return legacyFormats.get(code) ?? refuse(`has the pixel format ${JSON.stringify(code)}, which cannot be read`);
    }
    const bits = this.field('bitCount');
    const [red = 0, green = 0, blue = 0, alpha = 0] = [0, 1, 2, 3].map((index) => this.field('masks', index));
    const colour = flags & pixelFlags.rgb ? [red, green, blue] : flags & pixelFlags.luminance ? [red] : [];
    const hasAlpha = (flags & (pixelFlags.alphaPixels | pixelFlags.alphaOnly)) !== 0;
    const masks = [...colour, hasAlpha ? alpha : 0].filter((mask) => mask !== 0);
    if (masks.length === 0 || ![8, 16, 24, 32].includes(bits)) refuse('has a pixel format that cannot be read');
    return packed(bits / 8, masks);
  }

  /** The shape, and its depth or its number of layers and faces. */
  shape(): readonly [Shape, number] {
    const caps = this.field('caps2');
    const isVolume = this.isExtended ? this.field('dimension') === dimensions.volume : caps & caps2.volume;
    if (isVolume) return ['3D', this.field('depth')];
    if (!this.isExtended) {
      if (!(caps & caps2.cubemap)) return ['2D', 1];
      return (caps & caps2.allFaces) === caps2.allFaces
        ? ['cubemap', cubeFaces]
        : refuse('is a cubemap that lacks faces');
    }
    const layers = Math.max(1, this.field('arraySize'));
    const isCube = (this.field('miscFlags') & cubeFlag) !== 0;
    const single = isCube ? 'cubemap' : this.field('dimension') === dimensions.line ? '1D' : '2D';
    return [layers > 1 ? `${single}Layered` : single, layers * (isCube ? cubeFaces : 1)];
  }
}

export function openDds(bytes: Uint8Array): DataFile {
  const header = new Header(bytes);
  const { format, isPicture, packed: packing } = header.format();
  const [shape, depth] = header.shape();
  const size = [header.field('width'), header.field('height'), depth] as const;
  const layout: DataLayout = { shape, format, size, levels: Math.max(1, header.field('levels')) };
  if (volumeOf(size) === 0) refuse(`is empty: it is ${size.join(' × ')} texels`);
  if (layout.levels > fullMipChain(layout))
    refuse(`is damaged: ${size[0]} × ${size[1]} texels cannot have ${layout.levels} mip levels`);

  const stored: DataLayout = packing ? { ...layout, format: { type: 'u8', channels: packing.bytes } } : layout;
  requireBytes(bytes, header.length + totalBytes(stored), `a texture of ${size.join(' × ')} texels`);
  const decode = (): Uint8Array[] => {
    const levels = groupByLevel(stored, bytes.subarray(header.length));
    return packing ? levels.map((words, level) => unpack(layout, level, words, packing)) : levels;
  };
  return { layout, isPicture, decode };
}

/** The file has all the levels of one layer or face, then those of the next. */
function groupByLevel(layout: DataLayout, texels: Uint8Array): Uint8Array[] {
  const layers = layout.shape === '3D' ? 1 : layout.size[2];
  const levels = eachLevel(layout, (level) => new Uint8Array(dataBytes(layout, level)));
  for (let layer = 0, offset = 0; layer < layers; layer++) {
    for (const level of levels) {
      const length = level.length / layers;
      level.set(texels.subarray(offset, (offset += length)), layer * length);
    }
  }
  return levels;
}

function unpack(
  layout: DataLayout,
  level: number,
  words: Uint8Array,
  { bytes, masks }: NonNullable<DdsFormat['packed']>,
): Uint8Array {
  const [width, height] = levelSize(layout, level);
  const white = whiteOf(layout);
  return storeRuns(layout, level, (x, y, z, values) => {
    for (let at = 0, offset = ((z * height + y) * width + x) * bytes; at < values.length;) {
      let word = 0;
      for (let byte = 0; byte < bytes; byte++) word |= words[offset++]! << (8 * byte);
      for (const mask of masks) values[at++] = (white * ((word & mask) >>> 0)) / mask;
    }
  });
}
