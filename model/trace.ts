// What a run tells about itself. The trace stays in the runner; these are its aggregates, tiles and pages.
import { type Dimensions, type FetchSite, type Launch, type SourcePosition, volumeOf } from './launch';
import type { FetchArguments } from './unit/fetch-arguments';
import type { Footprint } from './unit/footprint';
import type { Rectangle } from './unit/texture-unit';

export type Backend = 'gpu' | 'cpu';

/** Exact counts of fetches. An axis is "on a centre" where the 8-bit filter weights would pick one texel alone. */
export const counterNames = [
  'fetches',
  /** On a texel's centre on every axis. */
  'onCentres',
  /** Halfway between centres on every axis. */
  'onCorners',
  /** Halfway between two centres on that axis. */
  'halfwayX',
  'halfwayY',
  'halfwayZ',
  /** The coordinate, or the layer, lies outside the texture. */
  'outOfRange',
  /** A coordinate is NaN or infinite. */
  'notFinite',
  /** The function does not fit the resource, or the handle is no texture of the launch. */
  'misfits',
] as const;
export type Counts = Readonly<Record<(typeof counterNames)[number], number>>;

/** What one site did with one texture. */
export interface TextureUse extends Counts {
  /** Absent where the handle was no texture of the launch. */
  readonly texture?: string;
  /** The least and greatest finite coordinate on each axis, as the kernel passed them; empty if there was none. */
  readonly lowest: readonly number[];
  readonly highest: readonly number[];
}

/** Its counts are the sums of its uses. */
export interface SiteSummary extends FetchSite, Counts {
  readonly uses: readonly TextureUse[];
}

export interface CompilerMessage {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly at?: SourcePosition;
}

export interface RunSummary {
  /** Names this run in later questions. */
  readonly id: number;
  readonly backend: Backend;
  /** The GPU's or the processor's name. */
  readonly device: string;
  readonly compiler: string;
  readonly kernel: string;
  /** Texture fetches. Surface reads and writes are counted at their sites only. */
  readonly fetches: number;
  /** In the order of the device source's sites. */
  readonly sites: readonly SiteSummary[];
  /** The buffers and surfaces whose bytes the kernel changed, in the launch's order. */
  readonly outputs: readonly ImageName[];
  /** Sentences for the user: why the CPU ran it, what was left out. */
  readonly notes: readonly string[];
  /** What the kernel printed. */
  readonly printed: string;
  readonly milliseconds: { readonly compile: number; readonly prepare: number; readonly execute: number };
}

/** Measured by the model on a sample of a site's fetches. */
export interface SiteAccuracy {
  readonly sampled: number;
  /** Fetches that returned what point sampling would have. */
  readonly unchangedByFilter: number;
  /** The most by which a value differs from one filtered with exact weights. */
  readonly maxWeightError: number;
  /** Fetches for which the executor returned other bits than the model. */
  readonly disagreements: number;
}

/** `texture` is as it stood before the run; `buffer` and `surface` as after it; `reads` counts the fetches that read each texel. */
export interface ImageName {
  readonly kind: 'texture' | 'reads' | 'buffer' | 'surface';
  readonly name: string;
}

/** One slice, layer or face of one mip level. */
export interface Plane extends ImageName {
  readonly level: number;
  readonly z: number;
}

/** In texels of the plane. With a `step`, each value stands for step x step texels: the first, or for `reads` the most. */
export interface TileRequest extends Plane, Rectangle {
  readonly step: number;
}

/** As stored, whatever the read mode; compressed texels are decoded to RGBA floats. */
export type TileValues =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** Cut to the plane. `width` and `height` count the values that it holds, channels interleaved. */
export interface Tile extends Rectangle {
  readonly step: number;
  readonly channels: number;
  readonly values: TileValues;
}

/** Of a whole plane, all channels together. */
export interface PlaneStatistics {
  /** Of the finite values. */
  readonly min: number;
  readonly max: number;
  /** The least and the greatest finite value of each channel; infinite where it has none. */
  readonly channelRanges: readonly (readonly [number, number])[];
  /** 256 equal bins from `min` to `max`. */
  readonly histogram: readonly number[];
  readonly nan: number;
  readonly infinite: number;
  /** For `reads`, the texels never read. */
  readonly zeros: number;
}

export interface Difference {
  /** Scalars compared, and those whose bits differ. */
  readonly compared: number;
  readonly differing: number;
  readonly maxAbsolute: number;
}

export interface ThreadId {
  readonly block: Dimensions;
  readonly thread: Dimensions;
}

/** Which fetches to list: those that meet every condition given. */
export interface FetchFilter {
  readonly thread?: ThreadId;
  readonly site?: number;
  /** Those that read a texel in this rectangle of a texture, or wrote one of a surface. */
  readonly texels?: Omit<Plane, 'kind'> & Rectangle;
  readonly outOfRangeOnly?: boolean;
}

export interface FetchRecord {
  readonly site: number;
  readonly thread: ThreadId;
  /** Absent where the handle was no texture of the launch. */
  readonly texture?: string;
  readonly at: FetchArguments;
  /** What the executor returned, or wrote to a surface: a number for each component of the fetch's type. */
  readonly value: readonly number[];
  /** The model's account of a texture fetch. */
  readonly footprint?: Footprint;
  /** The model would have returned other bits. */
  readonly disagrees: boolean;
}

/** Ordered by thread, and within a thread as they happened. */
export interface FetchPage {
  readonly total: number;
  readonly offset: number;
  readonly fetches: readonly FetchRecord[];
}

/** Where fetches landed: all of them, or an even sample where `total` is larger than what it holds. */
export interface SamplePoints {
  readonly total: number;
  /** x, y in texels before addressing. */
  readonly positions: Float32Array;
  /** x, y of the texel that each was sent to; -1 is the border. */
  readonly sentTo: Int32Array;
  readonly outOfRange: Uint8Array;
  readonly sites: Uint32Array;
}

type Geometry = Pick<Launch, 'grid' | 'block'>;

function flatten([x, y, z]: Dimensions, [width, height]: Dimensions): number {
  return (z * height + y) * width + x;
}

function unflatten(index: number, [width, height]: Dimensions): Dimensions {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

/** Threads are numbered block by block, x fastest. */
export function threadNumber({ grid, block }: Geometry, id: ThreadId): number {
  return flatten(id.block, grid) * volumeOf(block) + flatten(id.thread, block);
}

export function threadOfNumber({ grid, block }: Geometry, number: number): ThreadId {
  const threads = volumeOf(block);
  return { block: unflatten(Math.floor(number / threads), grid), thread: unflatten(number % threads, block) };
}
