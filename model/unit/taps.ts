import type { MipLevel } from './mip-level';

/** The weights of a fetch add up to this. */
export const fullWeight = 256;

/** Sixteen anisotropic probes and two spare, in two levels of a volume, of four texels a slice. */
const capacity = 18 * 2 * 2 * 4;

/** The texels of the fetch under way. They come in quads: the 2 by 2 texels that the hardware filters in one step. */
export class Taps {
  count = 0;
  quads = 0;
  /** For each quad, the index after its last tap. */
  readonly quadEnds = new Int32Array(capacity / 4);
  /** For each quad, the share of its anisotropic probe; 1 in any other fetch. */
  readonly quadShares = new Float64Array(capacity / 4);
  readonly weights = new Int32Array(capacity);
  /** Four for each tap. */
  readonly lanes = new Uint32Array(capacity * 4);
  /** Four for each tap: x, y, z and the level. */
  readonly places = new Int32Array(capacity * 4);

  constructor(private readonly borderLanes: Uint32Array) {}

  clear(): void {
    this.count = 0;
    this.quads = 0;
  }

  /** A coordinate of -1 stands for the border. */
  add(level: MipLevel, x: number, y: number, z: number, weight: number): void {
    const at = this.count * 4;
    this.weights[this.count++] = weight;
    this.places[at] = x;
    this.places[at + 1] = y;
    this.places[at + 2] = z;
    this.places[at + 3] = level.index;
    if ((x | y | z) < 0) {
      for (let channel = 0; channel < level.channels; channel++) this.lanes[at + channel] = this.borderLanes[channel]!;
      return;
    }
    const { channels, lanes } = level;
    const first = level.locate(x, y, z);
    for (let channel = 0; channel < channels; channel++) this.lanes[at + channel] = lanes[first + channel]!;
  }

  endQuad(share: number): void {
    this.quadEnds[this.quads] = this.count;
    this.quadShares[this.quads++] = share;
  }
}
