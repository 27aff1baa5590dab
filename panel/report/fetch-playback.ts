// Lists and draws the fetches that a report holds. Footprints are not stored: the model works them out again.
import { fetchFunctions, isSurfaceAccess } from '../../model/fetch-functions';
import type { Launch } from '../../model/launch';
import { levelBytes } from '../../model/layout';
import {
  type FetchFilter,
  type FetchPage,
  type FetchRecord,
  type RunSummary,
  type SamplePoints,
  threadNumber,
  threadOfNumber,
} from '../../model/trace';
import type { FetchArguments } from '../../model/unit/fetch-arguments';
import type { Footprint } from '../../model/unit/footprint';
import { TextureUnit } from '../../model/unit/texture-unit';
import { argumentCount, type RecordedFetches, type Recording } from './recording';

type Texel = readonly [level: number, x: number, y: number, z: number];

/** What the filters need of a footprint. */
interface Reach {
  readonly texels: readonly Texel[];
  readonly outOfRange: boolean;
}

function unitsOf({ textures }: Launch, texels: Recording['texels']): (TextureUnit | undefined)[] {
  return textures.map((texture, i) => {
    const bytes = texels[i];
    if (!bytes) return undefined;
    let offset = 0;
    const data = Array.from({ length: texture.levels }, (_, level) =>
      bytes.subarray(offset, (offset += levelBytes(texture, level))),
    );
    return new TextureUnit({ ...texture, data });
  });
}

export class FetchPlayback {
  private readonly units: (TextureUnit | undefined)[];
  private readonly reaches: Reach[] = [];

  constructor(
    private readonly held: RecordedFetches,
    private readonly launch: Launch,
    private readonly summary: RunSummary,
    texels: Recording['texels'],
  ) {
    this.units = unitsOf(launch, texels);
  }

  page(filter: FetchFilter, offset: number, limit: number): FetchPage {
    const found = this.find(filter);
    if (found.length === 0 && this.held.threads.length < this.held.total) {
      throw new Error('This report does not hold those fetches. Open the kernel in the editor to see them.');
    }
    const fetches = found.slice(offset, offset + limit).map((i) => this.recordAt(i));
    return { total: found.length, offset, fetches };
  }

  points(filter: FetchFilter, limit: number): SamplePoints {
    const found = this.find(filter);
    const count = Math.min(limit, found.length);
    // A golden-ratio walk, since every n-th fetch would keep to the same few sites and columns.
    const spread = (n: number): number => Math.floor(((n + ((n * 0.618034) % 1)) * found.length) / count);
    const kept = count === found.length ? found : Array.from({ length: count }, (_, n) => found[spread(n)]!);
    const axes = kept.map((i) => this.footprintAt(i)?.axes ?? []);
    return {
      total: found.length,
      positions: Float32Array.from(axes.flatMap(([x, y]) => [x?.coordinate ?? NaN, y?.coordinate ?? 0])),
      sentTo: Int32Array.from(axes.flatMap(([x, y]) => [x?.texels[0] ?? -1, y?.texels[0] ?? 0])),
      outOfRange: Uint8Array.from(kept, (i) => Number(this.reachAt(i).outOfRange)),
      sites: Uint32Array.from(kept, (i) => this.held.sites[i]!),
    };
  }

  private find({ thread, site, texels, outOfRangeOnly }: FetchFilter): number[] {
    const { threads, sites, textures } = this.held;
    const number = thread && threadNumber(this.launch, thread);
    const texture = this.launch.textures.findIndex(({ name }) => name === texels?.name);
    const within = (at: number, start: number, length: number): boolean => at >= start && at < start + length;
    const isWanted = ([level, x, y, z]: Texel): boolean =>
      level === texels!.level &&
      (z === texels!.z || z < 0) &&
      within(x, texels!.x, texels!.width) &&
      within(y, texels!.y, texels!.height);
    return [...threads.keys()].filter(
      (i) =>
        (number === undefined || threads[i] === number) &&
        (site === undefined || sites[i] === site) &&
        (!outOfRangeOnly || this.reachAt(i).outOfRange) &&
        (!texels || (textures[i] === texture && this.reachAt(i).texels.some(isWanted))),
    );
  }

  private reachAt(i: number): Reach {
    if (!this.reaches[i]) {
      const { taps = [], axes = [] } = this.footprintAt(i) ?? {};
      const texels = taps.map(({ level, x, y, z }): Texel => [level, x, y, z]);
      this.reaches[i] = { texels, outOfRange: axes.some((axis) => axis.outOfRange) };
    }
    return this.reaches[i];
  }

  private argumentsAt(i: number): FetchArguments {
    const start = i * argumentCount;
    const at = (offset: number): number => this.held.arguments[start + offset]!;
    const [dPdx, dPdy] = [6, 9].map((first): FetchArguments['dPdx'] => [at(first), at(first + 1), at(first + 2)]);
    return { x: at(0), y: at(1), z: at(2), layer: at(3), level: at(4), component: at(5), dPdx: dPdx!, dPdy: dPdy! };
  }

  private footprintAt(i: number): Footprint | undefined {
    const fetch = fetchFunctions.get(this.summary.sites[this.held.sites[i]!]!.fetch)!;
    return isSurfaceAccess(fetch) ? undefined : this.units[this.held.textures[i]!]?.explain(fetch, this.argumentsAt(i));
  }

  private recordAt(i: number): FetchRecord {
    const { threads, sites, textures, values, widths, disagrees } = this.held;
    return {
      site: sites[i]!,
      thread: threadOfNumber(this.launch, threads[i]!),
      texture: this.launch.textures[textures[i]!]?.name,
      at: this.argumentsAt(i),
      value: [...values.subarray(4 * i, 4 * i + widths[i]!)],
      footprint: this.footprintAt(i),
      disagrees: disagrees[i] === 1,
    };
  }
}
