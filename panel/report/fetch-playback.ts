// Lists and draws the fetches that a report holds. Footprints are not stored: the model works them out again.
import { evenSample } from '../../model/even-sample';
import { type FetchFunction, fetchFunctions, isSurfaceAccess } from '../../model/fetch-functions';
import { type Landing, landingOf, samplePointsOf } from '../../model/landing';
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
import { TextureUnit } from '../../model/unit/texture-unit';
import { argumentCount, type RecordedFetches, type Recording } from './recording';

type Texel = readonly [level: number, x: number, y: number, z: number];

/** What the filters need of a footprint. */
interface Reach {
  readonly texels: readonly Texel[];
  readonly landing: Landing;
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
    const landings = evenSample(found, limit).map((i) => ({ ...this.reachAt(i).landing, site: this.held.sites[i]! }));
    return samplePointsOf(found.length, landings);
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
        (!outOfRangeOnly || this.reachAt(i).landing.outOfRange) &&
        (!texels || (textures[i] === texture && this.reachAt(i).texels.some(isWanted))),
    );
  }

  private reachAt(i: number): Reach {
    if (!this.reaches[i]) {
      const { site, at, footprint } = this.recordAt(i);
      const landing = landingOf(this.functionAt(site), at, this.launch.textures[this.held.textures[i]!], footprint);
      const texels = footprint?.taps.map(({ level, x, y, z }): Texel => [level, x, y, z]);
      this.reaches[i] = { landing, texels: texels ?? [[0, ...landing.sentTo, at.z || at.layer]] };
    }
    return this.reaches[i];
  }

  private argumentsAt(i: number): FetchArguments {
    const start = i * argumentCount;
    const at = (offset: number): number => this.held.arguments[start + offset]!;
    const [dPdx, dPdy] = [6, 9].map((first): FetchArguments['dPdx'] => [at(first), at(first + 1), at(first + 2)]);
    return { x: at(0), y: at(1), z: at(2), layer: at(3), level: at(4), component: at(5), dPdx: dPdx!, dPdy: dPdy! };
  }

  private functionAt(site: number): FetchFunction {
    return fetchFunctions.get(this.summary.sites[site]!.fetch)!;
  }

  private recordAt(i: number): FetchRecord {
    const { threads, sites, textures, values, widths, disagrees } = this.held;
    const [fetch, at] = [this.functionAt(sites[i]!), this.argumentsAt(i)];
    return {
      site: sites[i]!,
      thread: threadOfNumber(this.launch, threads[i]!),
      texture: this.launch.textures[textures[i]!]?.name,
      at,
      value: [...values.subarray(4 * i, 4 * i + widths[i]!)],
      footprint: isSurfaceAccess(fetch) ? undefined : this.units[textures[i]!]?.explain(fetch, at),
      disagrees: disagrees[i] === 1,
    };
  }
}
