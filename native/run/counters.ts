// The memory in which the recorder counts: for each site and handle, and for each texel.
import { fetchFunctions } from '../../model/fetch-functions';
import { type FetchSite, volumeOf } from '../../model/launch';
import { type Layout, levelSize } from '../../model/layout';
import { bitsToFloat, signBit } from '../../model/numbers';
import { counterNames, type Counts, type SiteSummary, type TextureUse } from '../../model/trace';
import { takesIntegers } from '../device/structs';
import type { Executor, Memory, Scope } from '../executor';
import type { Slot } from './bindings';

/** Enough for a 512³ volume, and little enough to keep the runner under 1 GB. */
const maxReadCountBytes = 640 * 2 ** 20;
const maxShardedBytes = 2 ** 21;
const endsPerPair = 6;

/** How many texels lie in the levels before `level`. */
export function texelsBefore(layout: Layout, level: number): number {
  return level === 0 ? 0 : texelsBefore(layout, level - 1) + volumeOf(levelSize(layout, level - 1));
}

function countsOf(count: (counter: number) => number): Counts {
  return Object.fromEntries(counterNames.map((name, counter) => [name, count(counter)])) as Counts;
}

/** Undoes the recorder's keys, which sort as the coordinates do. */
function coordinateOf(key: number, integers: boolean): number {
  return integers ? key ^ signBit : bitsToFloat(key & signBit ? key ^ signBit : ~key);
}

export type ReadCounts = Pick<Memory, 'address' | 'size' | 'read'>;

export class Counters {
  /** By texture. */
  readonly reads = new Map<string, ReadCounts>();
  readonly notes: string[] = [];
  private readonly counts: Memory;
  private readonly ends: Memory;
  private readonly shards: number;

  constructor(
    executor: Executor,
    private readonly sites: readonly FetchSite[],
    private readonly slots: readonly Slot[],
    scope: Scope,
  ) {
    const pairs = sites.length * (slots.length + 1);
    const shardBytes = pairs * counterNames.length * 8;
    this.shards = shardBytes * executor.shards <= maxShardedBytes ? executor.shards : 1;
    this.counts = scope.own(executor.allocateApart(shardBytes * this.shards));
    this.ends = scope.own(executor.allocateApart(pairs * endsPerPair * 4));
    this.allocateReads(executor, scope);
  }

  /** Its members of the `Tracer`. */
  describe(): object {
    return { counters: this.counts.address, ends: this.ends.address, shards: this.shards };
  }

  summarize(): SiteSummary[] {
    const { slots, shards } = this;
    const counts = new BigUint64Array(this.counts.read(0, this.counts.size).buffer);
    const ends = new Uint32Array(this.ends.read(0, this.ends.size).buffer);
    const total = (pair: number, counter: number): number => {
      const start = (pair * counterNames.length + counter) * shards;
      return Number(counts.subarray(start, start + shards).reduce((sum, count) => sum + count));
    };
    return this.sites.map((site, number) => {
      const fetch = fetchFunctions.get(site.fetch)!;
      const uses = [...slots, undefined].flatMap((slot, index): TextureUse[] => {
        const pair = number * (slots.length + 1) + index;
        if (total(pair, 0) === 0) return [];
        const keys = (from: number): number[] => [...ends.subarray(from, from + fetch.axes)];
        const [low, high] = [keys(pair * endsPerPair), keys(pair * endsPerPair + 3)];
        const seen = low.every((key, axis) => key !== 0 || high[axis] !== 0);
        const lowest = seen ? low.map((key) => coordinateOf(~key, takesIntegers(fetch))) : [];
        const highest = seen ? high.map((key) => coordinateOf(key, takesIntegers(fetch))) : [];
        return [
          { texture: slot?.input.launched.name, ...countsOf((counter) => total(pair, counter)), lowest, highest },
        ];
      });
      return {
        ...site,
        ...countsOf((counter) => uses.reduce((sum, use) => sum + use[counterNames[counter]!], 0)),
        uses,
      };
    });
  }

  /** One allocation serves all the textures, of which there may be thousands. */
  private allocateReads(executor: Executor, scope: Scope): void {
    const stretches: { name: string; start: number; size: number }[] = [];
    let end = 0;
    for (const { launched } of this.slots.filter(({ kind }) => kind === 'texture').map(({ input }) => input)) {
      const size = texelsBefore(launched, launched.levels) * 4;
      if (end + size > maxReadCountBytes) {
        const limit = `${maxReadCountBytes / 2 ** 20} MB`;
        this.notes.push(`Reads of \`${launched.name}\` are not counted texel by texel: that would take over ${limit}.`);
        continue;
      }
      stretches.push({ name: launched.name, start: end, size });
      end += size;
    }
    const memory = scope.own(executor.allocateApart(end));
    for (const { name, start, size } of stretches) {
      const read: Memory['read'] = (offset, length) => memory.read(start + offset, length);
      this.reads.set(name, { address: memory.address + BigInt(start), size, read });
    }
  }
}
