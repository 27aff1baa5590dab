// A texture as the host creates it. What the host leaves open is chosen to suit the kernel's fetches.
import { type FetchFunction, isSurfaceAccess } from '../../../model/fetch-functions';
import { channelCounts, elementBytes, type Format, isBlockType, plainType } from '../../../model/format';
import { type Dimensions, type LaunchTexture, volumeOf } from '../../../model/launch';
import { cubeFaces, fullMipChain, isCubemap } from '../../../model/layout';
import { type ReadMode, readModes, type Sampler, zeroSampler } from '../../../model/sampler';
import type { ResourceKind, Shape } from '../../../model/texture';
import { canNormalize, returnedKind } from '../../../model/validity';
import type { FetchFact, Setting, TextureFact } from '../../flow/facts';
import type { Polynomial } from '../../flow/polynomial';
import { channelsOf, type ResolvedType } from '../../flow/types';
import { mostGuessedBytes } from './assumptions';
import { type Geometry, perAxis, valueAtLastThread } from './geometry';
import type { Origins } from './origins';

/** Coordinates that stay below this in the last thread are taken for normalized ones. */
const largestNormalized = 2;
const longestGuessedTable = 1 << 24;
const usualLayers = 4;

export interface TextureNeed {
  readonly name: string;
  /** The type of the handle or the reference. */
  readonly type: ResolvedType;
  readonly fact?: TextureFact;
  /** The fetches that are known to read it. */
  readonly fetches: readonly FetchFact[];
  /** The function that most likely reads it. */
  readonly fetch: FetchFunction;
  /** The `T` of that function. */
  readonly fetched: ResolvedType;
  readonly holdsIndices: boolean;
}

function formatOf(type: ResolvedType | number | undefined): Format | undefined {
  const lanes = typeof type === 'object' ? channelsOf(type) : undefined;
  if (!lanes || lanes.element.numeric === 'bool') return undefined;
  const plain = plainType(lanes.element.numeric, lanes.element.bytes * 8);
  const channels = channelCounts.find((count) => count === lanes.count);
  return plain && channels && { type: plain, channels };
}

class TextureInference {
  private readonly fact: TextureFact | undefined;
  /** A reference's type gives its texel and its read mode. */
  private readonly declared: readonly (ResolvedType | number)[];

  constructor(
    private readonly need: TextureNeed,
    private readonly geometry: Geometry,
    private readonly origins: Origins,
  ) {
    this.fact = need.fact;
    this.declared = need.type.kind === 'record' ? need.type.templateArguments : [];
  }

  texture(): LaunchTexture {
    const { fact, need } = this;
    const { variant } = need.fetch;
    const usualResource =
      variant === 'index' ? 'linear' : variant === 'lod' || variant === 'grad' ? 'mipmapped' : 'array';
    const resource = this.choose<ResourceKind>('resource', fact?.resource, usualResource);
    const usualShape = resource === 'linear' ? '1D' : resource === 'pitch2D' ? '2D' : need.fetch.shape;
    const shape = this.choose('shape', { value: fact?.shape }, usualShape);
    const format = this.format();
    const size = this.size(resource, shape, format);
    const fullChain = resource === 'mipmapped' ? fullMipChain({ shape, size }) : 1;
    const asked = resource === 'mipmapped' ? fact?.array?.levels : undefined;
    const levels = Math.min(this.geometry.assumptions.settledCount(asked?.amount) ?? fullChain, fullChain);
    this.origins.record(`textures.${need.name}.levels`, asked?.amount.value !== undefined, fact?.array?.call.span);
    const blockView = isBlockType(format.type) && fact?.view?.block.value !== undefined;
    const isOutput = need.fetches.length > 0 && need.fetches.every(({ fetch }) => fetch.variant === 'surfaceWrite');
    const isWideInteger = format.type === 'u32' || format.type === 's32';
    // A picture's values would send the kernel outside the array that it looks them up in.
    const pattern = isOutput ? 'zeros' : need.holdsIndices && isWideInteger ? 'ones' : 'testCard';
    const data = { kind: 'pattern', pattern } as const;
    const sampler = isSurfaceAccess(need.fetch) ? zeroSampler : this.sampler(resource, format, levels, blockView);
    return { name: need.name, resource, shape, format, size, levels, blockView, sampler, data };
  }

  private choose<T>(part: string, setting: Setting<T> | undefined, guess: T): T {
    const at = setting?.origin?.setAt ?? this.fact?.call.span;
    return this.origins.choose(`textures.${this.need.name}.${part}`, setting?.value, at, guess);
  }

  private format(): Format {
    const { fact, need } = this;
    if (fact?.format.refusal) {
      this.origins.notes.add(
        `CUDA refuses the format of ${need.name} (${fact.format.refusal.reason}), so another stands in.`,
      );
    }
    const fetched = formatOf(need.fetched) ?? { type: 'f32', channels: 1 };
    const channels = need.fetch.variant === 'gather' ? 1 : fetched.channels;
    const type = fact?.sampler.read.value === 'normalized' ? 'u8' : fetched.type;
    return this.choose('format', fact?.format, formatOf(this.declared[0]) ?? { type, channels });
  }

  private size(resource: ResourceKind, shape: Shape, format: Format): Dimensions {
    const { fact, geometry } = this;
    const { assumptions } = geometry;
    const bytes = assumptions.settledCount(fact?.sizeInBytes?.amount);
    const usual = (axis: number): number => {
      if (resource === 'linear' && axis === 0)
        return bytes ? Math.ceil(bytes / elementBytes(format)) : this.tableLength();
      if (axis < 2) return axis === 1 && shape.startsWith('1D') ? 1 : assumptions.size[isCubemap(shape) ? 0 : axis]!;
      if (isCubemap(shape)) return cubeFaces * (shape === 'cubemap' ? 1 : usualLayers);
      if (shape.endsWith('Layered')) return geometry.axes === 3 ? assumptions.size[2] : usualLayers;
      return shape === '3D' ? assumptions.size[2] : 1;
    };
    const lengths = fact?.size ?? [];
    const given = [...lengths, fact?.sizeInBytes].filter((length) => length !== undefined);
    const isKnown = given.length > 0 && given.every(({ amount }) => amount.value !== undefined);
    this.origins.record(`textures.${this.need.name}.size`, isKnown, fact?.array?.call.span ?? fact?.call.span);
    const size = perAxis((axis) => assumptions.settledCount(lengths[axis]?.amount) ?? usual(axis));
    if (isKnown || volumeOf(size) * elementBytes(format) <= mostGuessedBytes) return size;
    return resource === 'linear' ? [this.tableLength(), 1, 1] : perAxis(usual);
  }

  private coordinates(): Polynomial[] {
    return this.need.fetches.flatMap(({ fetch, samples }) =>
      samples.flatMap(({ fact }) => fact.operands.slice(0, fetch.axes).flatMap((operand) => operand?.amount ?? [])),
    );
  }

  private farthestCoordinate(): number {
    const reached = this.coordinates().map((amount) => Math.abs(valueAtLastThread(this.geometry, amount)));
    return Math.max(0, ...reached.filter(Number.isFinite));
  }

  private tableLength(): number {
    const { extent, assumptions } = this.geometry;
    const reach = Math.ceil(this.farthestCoordinate()) + 1;
    return Math.min(Math.max(volumeOf(extent), assumptions.count, reach), longestGuessedTable);
  }

  private sampler(resource: ResourceKind, format: Format, levels: number, blockView: boolean): Sampler {
    const given = this.fact?.sampler;
    const fetchesFloats = channelsOf(this.need.fetched)?.element.numeric === 'float';
    const promotes = isBlockType(format.type) ? !blockView : fetchesFloats && canNormalize(format.type);
    const [, , declaredRead] = this.declared;
    const usualRead = typeof declaredRead === 'number' ? readModes[declaredRead] : promotes ? 'normalized' : 'element';
    const read = this.choose<ReadMode>('sampler.read', given?.read, usualRead ?? 'element');

    const coordinates = this.coordinates();
    const isBetweenTexels = resource !== 'linear' && coordinates.some((amount) => !amount.isWhole);
    const canFilter = returnedKind(format.type, read) === 'float' && !blockView;
    const filter = this.choose('sampler.filter', given?.filter, isBetweenTexels && canFilter ? 'linear' : 'point');
    const reach = this.farthestCoordinate();
    const looksNormalized =
      resource === 'mipmapped' ||
      (isBetweenTexels && reach <= largestNormalized && (reach > 0 || this.need.fetch.axes === 1));
    const address = (axis: number): Sampler['address'][0] =>
      this.choose(`sampler.address.${axis}`, given?.address[axis], 'clamp');
    const border = (lane: number): number => this.choose(`sampler.border.${lane}`, given?.border[lane], 0);
    return {
      read,
      filter,
      normalizedCoords: this.choose('sampler.normalizedCoords', given?.normalizedCoords, looksNormalized),
      address: [address(0), address(1), address(2)],
      border: [border(0), border(1), border(2), border(3)],
      sRGB: this.choose('sampler.sRGB', given?.sRGB, false),
      mipFilter: this.choose('sampler.mipFilter', given?.mipFilter, filter),
      mipBias: this.choose('sampler.mipBias', given?.mipBias, 0),
      maxAnisotropy: this.choose('sampler.maxAnisotropy', given?.maxAnisotropy, 0),
      disableTrilinearOptimization: this.choose(
        'sampler.disableTrilinearOptimization',
        given?.disableTrilinearOptimization,
        false,
      ),
      seamlessCubemap: this.choose('sampler.seamlessCubemap', given?.seamlessCubemap, false),
      minLevel: this.choose('sampler.minLevel', given?.minLevel, 0),
      maxLevel: this.choose('sampler.maxLevel', given?.maxLevel, levels - 1),
    };
  }
}

export function inferTexture(need: TextureNeed, geometry: Geometry, origins: Origins): LaunchTexture {
  return new TextureInference(need, geometry, origins).texture();
}
