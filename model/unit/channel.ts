import type { ResultType } from './footprint';
import type { Taps } from './taps';

/** How the lanes of one channel become the 32 bits that a fetch returns. */
export interface Channel {
  readonly resultType: ResultType;
  /** One texel, unfiltered. */
  point(lane: number): number;
  /** One texel, as a gather returns it. */
  gathered(lane: number): number;
  /** Filters the lanes that the taps hold for channel `index`. */
  blend(taps: Taps, index: number): number;
  /** The lane that stands in for a texel of this border colour. */
  border(colour: number): number;
}
