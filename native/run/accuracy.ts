// What filtering did at each site, judged on the run's sample of fetches.
import type { FetchFunction } from '../../model/fetch-functions';
import { isCubemap } from '../../model/layout';
import type { Texture } from '../../model/texture';
import type { SiteAccuracy } from '../../model/trace';
import type { FetchArguments } from '../../model/unit/fetch-arguments';
import type { Footprint } from '../../model/unit/footprint';
import { TextureUnit } from '../../model/unit/texture-unit';
import { recordOf } from './fetches';
import { type Run, sampleSize } from './run';
import { takesNormalizedCoordinates } from './units';

/** Where the sample cannot be whole anyway, a smaller one keeps a live rerun quick. */
const quickSampleSize = 1024;

/** The most that a channel differs from a blend of the same neighbours with exact weights. */
function weightError(point: TextureUnit, fetch: FetchFunction, at: FetchArguments, footprint: Footprint): number {
  const { axes, taps, value } = footprint;
  // Elsewhere the neighbours are more than the nearest texels of one level.
  const isPlainBlend =
    !isCubemap(fetch.shape) && ['plain', 'lod'].includes(fetch.variant) && Number.isInteger(footprint.level);
  const isInside = axes.every(({ outOfRange }) => !outOfRange) && taps.every(({ border }) => !border);
  if (!isPlainBlend || !isInside || taps.length === 0) return 0;
  const normalized = takesNormalizedCoordinates(point.texture);
  const exact = [0, 0, 0, 0];
  for (let corner = 0; corner < 2 ** axes.length; corner++) {
    let weight = 1;
    const [x = 0, y = 0, z = 0] = axes.map(({ size, coordinate }, axis) => {
      const centre = Math.floor(coordinate - 0.5) + 0.5 + ((corner >> axis) & 1);
      weight *= 1 - Math.abs(coordinate - centre);
      return Math.fround(normalized ? centre / size : centre);
    });
    if (weight > 0)
      point.explain(fetch, { ...at, x, y, z }).value.forEach((channel, i) => (exact[i]! += weight * channel));
  }
  return Math.max(...exact.map((channel, i) => Math.abs(channel - value[i]!) || 0));
}

export function accuracyOf(run: Run): SiteAccuracy[] {
  const sites = run.summary.sites.map(() => ({
    sampled: 0,
    unchangedByFilter: 0,
    maxWeightError: 0,
    disagreements: 0,
  }));
  const pointUnits = new Map<Texture, TextureUnit>();
  const entries = run.sample.read(run.accesses > sampleSize ? quickSampleSize : sampleSize);
  for (let i = 0; i < entries.length; i++) {
    const { site: number, at, footprint, disagrees } = recordOf(run, entries.moveTo(i));
    if (!footprint) continue;
    const site = sites[number]!;
    const { texture } = run.bindings.slots[entries.slot]!.input;
    if (!pointUnits.has(texture)) {
      pointUnits.set(texture, new TextureUnit({ ...texture, sampler: { ...texture.sampler, filter: 'point' } }));
    }
    const point = pointUnits.get(texture)!;
    site.sampled++;
    site.disagreements += Number(disagrees);
    site.unchangedByFilter += Number(
      point.fetch(entries.function, at).every((bits, channel) => bits === footprint.bits[channel]),
    );
    if (texture.sampler.filter !== 'linear') continue;
    site.maxWeightError = Math.max(site.maxWeightError, weightError(point, entries.function, at, footprint));
  }
  return sites;
}
