import type { AddressMode } from '../sampler';

/** How the four registers of a fetch are meant to be read. */
export type ResultType = 'f32' | 'u32' | 's32';

/** One texel that a fetch read. */
export interface Tap {
  readonly level: number;
  /** After addressing; -1 on an axis where the border colour stands in. `z` is the slice, layer or face. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly border: boolean;
  /** Its share of the result, as the hardware rounded it. Each of a gather's four taps has weight 1. */
  readonly weight: number;
  /** Its four channels, as a point fetch returns them. */
  readonly value: readonly number[];
}

/** What became of one coordinate, in the finest level that the fetch read. */
export interface AxisFootprint {
  /** In texels, before addressing: texel `i` spans `i` to `i + 1`. On a cubemap, within the face. */
  readonly coordinate: number;
  readonly size: number;
  /** The mode that applied, which may differ from the one that was asked for. */
  readonly mode: AddressMode;
  /** The coordinate lies outside the texture, or is NaN. */
  readonly outOfRange: boolean;
  /** Where it was sent: the texel, and the neighbour that filtering blends in; -1 is the border. */
  readonly texels: readonly [number, number];
  /** The neighbour's share, a multiple of 1/256. */
  readonly fraction: number;
}

/** A fetch, explained. A function that does not fit the resource has no taps and returns zeros. */
export interface Footprint {
  /** Only texels that count: none has weight 0. */
  readonly taps: readonly Tap[];
  readonly axes: readonly AxisFootprint[];
  /** The level of detail after bias and clamps; fractional between two levels. */
  readonly level: number;
  readonly bits: readonly number[];
  /** `bits`, read as the texture's result type. */
  readonly value: readonly number[];
}
