// From the numbers in CUDA's descriptors to the vocabulary of model/.
import { blockTypes, channelCounts, elementBytes, type Format, isBlockType, plainTypes } from '../../model/format';
import { cubeFaces, type Extent, levelSize } from '../../model/layout';
import { addressModes, filterModes, type Sampler, zeroSampler } from '../../model/sampler';
import { resourceKinds, type Shape, type TextureDescription } from '../../model/texture';
import { driverReadMode, formatOfChannels, type Refusal } from '../../model/validity';
import { arrayFlags, arrayFormats, samplerFlags, typesWithSrgbTwin, viewFormats } from '../gpu/formats';
import type { Descriptors, RawArray, RawFormat, RawSampler, RawView } from './protocol';

export interface StoredFormat extends Format {
  /** Some formats fix what is otherwise the sampler's choice. */
  readonly implies?: Partial<Sampler>;
}

/** `CU_AD_FORMAT_UNORM_INT8X1` and the eleven after it. The runtime lists its kinds in the driver's order. */
const normalizedFormats = { firstCode: 0xc0, firstKind: 5, types: ['u8', 'u16', 's8', 's16'] } as const;
const firstBlockKind = 17;
const noKind = 3;
const channelKinds = ['signed', 'unsigned', 'float'] as const;

function blockChannels(type: string): Format['channels'] {
  return type.startsWith('bc4') ? 1 : type.startsWith('bc5') ? 2 : 4;
}

/** Where each type is listed with one, two and four channels in turn. */
function nthFormat(types: readonly Format['type'][], index: number): Format | undefined {
  const type = types[Math.floor(index / channelCounts.length)];
  return type && { type, channels: channelCounts[index % channelCounts.length]! };
}

function formatOfCode(code: number, channels: number): StoredFormat | Refusal | undefined {
  const normalized = nthFormat(normalizedFormats.types, code - normalizedFormats.firstCode);
  if (normalized) return { ...normalized, implies: { read: 'normalized' } };
  const sRGB = typesWithSrgbTwin.find((type) => arrayFormats[type] + 1 === code);
  if (sRGB) return { type: sRGB, channels: blockChannels(sRGB), implies: { sRGB: true } };
  const type = [...plainTypes, ...blockTypes].find((each) => arrayFormats[each] === code);
  if (!type) return undefined;
  if (isBlockType(type)) return { type, channels: blockChannels(type) };
  const counted = formatOfChannels('float', Array<number>(Math.min(channels, 64)).fill(32));
  return 'reason' in counted ? counted : { type, channels: counted.channels };
}

/** Undefined for formats that the model lacks, such as video's. */
export function storedFormat(raw: RawFormat): StoredFormat | Refusal | undefined {
  if ('code' in raw) return formatOfCode(raw.code, raw.channels);
  const kind = channelKinds[raw.kind];
  if (kind) return formatOfChannels(kind, raw.bits);
  if (raw.kind === noKind) {
    const reason =
      'the format is empty, which is what cudaCreateChannelDesc gives for a type that is no texel, such as float3 or double; a texel has 1, 2 or 4 channels of up to 32 bits';
    return { rule: 'channel-format', reason };
  }
  if (raw.kind < normalizedFormats.firstKind) return undefined;
  const isBlockKind = raw.kind >= firstBlockKind;
  const offset = isBlockKind
    ? arrayFormats.bc1 - firstBlockKind
    : normalizedFormats.firstCode - normalizedFormats.firstKind;
  return formatOfCode(raw.kind + offset, 0);
}

export function viewFormat(view: RawView | null): Format | undefined {
  if (!view) return undefined;
  const type = blockTypes.find((each) => viewFormats[each] === view.format);
  return type ? { type, channels: blockChannels(type) } : nthFormat(plainTypes, view.format - 1);
}

export function shapeOf({ extent: [, height, depth], flags }: RawArray): Shape {
  const layered = (flags & arrayFlags.layered) !== 0;
  if (flags & arrayFlags.cubemap) return layered ? 'cubemapLayered' : 'cubemap';
  if (layered) return height ? '2DLayered' : '1DLayered';
  return depth ? '3D' : height ? '2D' : '1D';
}

export function sizeOf({ extent: [width, height, depth] }: RawArray): Extent {
  return [width, height || 1, depth || 1];
}

function floatOf(bits: number): number {
  return new Float32Array(Uint32Array.of(bits).buffer)[0]!;
}

export function samplerOf(raw: RawSampler | null, format: Format, blockView: boolean): Sampler {
  if (!raw) return zeroSampler;
  const { switches, address, border } = raw;
  const isOn = (name: Exclude<keyof typeof samplerFlags, 'readAsInteger'>): boolean =>
    ('flags' in switches ? switches.flags & samplerFlags[name] : switches[name]) !== 0;
  const addressOf = (axis: 0 | 1 | 2): Sampler['address'][0] => addressModes[address[axis]] ?? 'wrap';
  return {
    address: [addressOf(0), addressOf(1), addressOf(2)],
    filter: filterModes[raw.filter] ?? 'point',
    read:
      'flags' in switches
        ? driverReadMode(format.type, (switches.flags & samplerFlags.readAsInteger) !== 0, blockView)
        : switches.readMode
          ? 'normalized'
          : 'element',
    normalizedCoords: isOn('normalizedCoords'),
    sRGB: isOn('sRGB'),
    border: [floatOf(border[0]), floatOf(border[1]), floatOf(border[2]), floatOf(border[3])],
    maxAnisotropy: raw.maxAnisotropy,
    mipFilter: filterModes[raw.mipFilter] ?? 'point',
    mipBias: floatOf(raw.mipBias),
    minLevel: floatOf(raw.minLevel),
    maxLevel: floatOf(raw.maxLevel),
    disableTrilinearOptimization: isOn('disableTrilinearOptimization'),
    seamlessCubemap: isOn('seamlessCubemap'),
  };
}

/** What a fetch sees, and the part of the array that holds it. Linear memory has no levels. */
export interface SeenTexture {
  readonly description: TextureDescription;
  readonly levels: readonly RawArray[];
  readonly firstSlice: number;
}

/** For an object that CUDA has accepted. Undefined where the model lacks its format. */
export function seenTexture({ resource, sampler, view }: Descriptors): SeenTexture | undefined {
  const [base] = resource.levels;
  const stored = storedFormat(base?.format ?? resource.format);
  if (!stored || 'reason' in stored) return undefined;
  const { implies, ...ownFormat } = stored;
  const format = viewFormat(view) ?? ownFormat;
  const blockView = isBlockType(format.type) && !isBlockType(stored.type);
  const kind = resourceKinds[resource.type]!;
  const common = {
    resource: kind,
    format,
    blockView,
    sampler: { ...samplerOf(sampler, format, blockView), ...implies },
  };

  if (!base) {
    const isLinear = kind === 'linear';
    const width = isLinear ? Math.floor(resource.bytes / elementBytes(format)) : resource.width;
    const size = [width, isLinear ? 1 : resource.height, 1] as const;
    return { description: { ...common, shape: isLinear ? '1D' : '2D', size, levels: 1 }, levels: [], firstSlice: 0 };
  }

  const shape = shapeOf(base);
  const [firstLevel, lastLevel] = view && kind === 'mipmapped' ? view.levels : [0, resource.levels.length - 1];
  const levels = resource.levels.slice(firstLevel, lastLevel + 1);
  const [width, height, depth] = levelSize(
    { shape, size: blockView ? [view!.size[0], view!.size[1], sizeOf(base)[2]] : sizeOf(base) },
    firstLevel,
  );
  const layers = shape.endsWith('Layered') ? view?.layers : undefined;
  const slicesPerLayer = shape === 'cubemapLayered' ? cubeFaces : 1;
  const firstSlice = (layers?.[0] ?? 0) * slicesPerLayer;
  const slices = Math.min(depth, layers ? (layers[1] + 1) * slicesPerLayer : depth) - firstSlice;
  return {
    description: { ...common, shape, size: [width, height, slices], levels: levels.length },
    levels,
    firstSlice,
  };
}
