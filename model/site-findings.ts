// What the counts of a fetch site mean, in plain words.
import { type FetchFunction, fetchFunctions, isSurfaceAccess } from './fetch-functions';
import type { LaunchTexture } from './launch';
import { isCubemap } from './layout';
import { counted } from './counted';
import { formatCount, formatShare, formatValue } from './numerals';
import { type AddressMode, effectiveAddress } from './sampler';
import type { SiteAccuracy, SiteSummary, TextureUse } from './trace';

export interface SiteFinding {
  readonly kind:
    | 'unreached'
    | 'misfit'
    | 'notFinite'
    | 'halfTexel'
    | 'coordinateSpace'
    | 'outOfRange'
    | 'needlessFilter'
    | 'weightError'
    | 'disagreement';
  readonly severity: 'warning' | 'info';
  /** Names stand in backticks. */
  readonly text: string;
}

interface Access {
  readonly fetch: FetchFunction;
  readonly use: TextureUse;
  readonly texture: LaunchTexture;
}

const axisNames = ['x', 'y', 'z'];

/** Below this share, fetches that land halfway are taken for the chance hits of a smooth mapping. */
const systematicShare = 0.9;

const fates: Record<AddressMode, string> = {
  clamp: 'clamped to the edge',
  wrap: 'wrapped around',
  mirror: 'mirrored',
  border: 'given the border colour',
};

/** Warnings first. `accuracy` adds what only the model can tell. */
export function siteFindings(
  site: SiteSummary,
  textures: readonly LaunchTexture[],
  accuracy?: SiteAccuracy,
): SiteFinding[] {
  if (site.fetches === 0) return [{ kind: 'unreached', severity: 'info', text: 'No thread got here.' }];
  const fetch = fetchFunctions.get(site.fetch)!;
  const accesses: Access[] = [];
  const findings: (SiteFinding | undefined)[] = [];
  for (const use of site.uses) {
    const texture = textures.find(({ name }) => name === use.texture);
    if (texture) accesses.push({ fetch, use, texture });
    else findings.push(warning('misfit', `${subject(use.fetches, site)} given a handle that is no live texture.`));
  }
  findings.push(
    ...[misfit, notFinite, halfTexel, coordinateSpace, outOfRange].flatMap((check) => accesses.map(check)),
    accesses.some(isFiltered) ? filtering(site, accuracy) : undefined,
    accuracy && disagreement(accuracy),
  );
  const found = findings.filter((finding) => finding !== undefined);
  return found.toSorted((a, b) => Number(a.severity === 'info') - Number(b.severity === 'info'));
}

function warning(kind: SiteFinding['kind'], text: string): SiteFinding {
  return { kind, severity: 'warning', text };
}

function subject(count: number, { fetches }: { fetches: number }): string {
  return count === fetches ? 'Every fetch is' : `${formatShare(count, fetches)} of the fetches are`;
}

function takesFloatCoordinates(fetch: FetchFunction): boolean {
  return fetch.variant !== 'index' && !isSurfaceAccess(fetch);
}

function isFiltered({ fetch, use, texture }: Access): boolean {
  const blends = takesFloatCoordinates(fetch) && fetch.variant !== 'gather';
  return blends && texture.sampler.filter === 'linear' && use.misfits < use.fetches;
}

function misfit({ fetch, use, texture }: Access): SiteFinding | undefined {
  if (use.misfits === 0) return undefined;
  const resource = texture.resource === 'linear' ? 'linear memory' : `a ${texture.shape} texture`;
  return warning('misfit', `Reads nothing: \`${texture.name}\` is ${resource}, which \`${fetch.name}\` does not read.`);
}

function notFinite({ use }: Access): SiteFinding | undefined {
  if (use.notFinite === 0) return undefined;
  return warning('notFinite', `${subject(use.notFinite, use)} at coordinates that are NaN or infinite.`);
}

function halfTexel(access: Access): SiteFinding | undefined {
  const { fetch, use, texture } = access;
  if (!isFiltered(access) || isCubemap(fetch.shape)) return undefined;
  const halfway = [use.halfwayX, use.halfwayY, use.halfwayZ].slice(0, fetch.axes);
  const axes = [...halfway.keys()].filter((axis) => halfway[axis]! >= systematicShare * use.fetches);
  if (axes.length === 0) return undefined;
  const everyAxis = axes.length === fetch.axes;
  const count = everyAxis ? use.onCorners : Math.min(...axes.map((axis) => halfway[axis]!));
  const along = everyAxis ? '' : ` along ${axes.map((axis) => axisNames[axis]).join(' and ')}`;
  const centre = texture.sampler.normalizedCoords ? '(i + 0.5) / size' : 'i + 0.5';
  return warning(
    'halfTexel',
    `${subject(count, use)} half a texel off${along}, and so the average of ${2 ** axes.length} texels: ` +
      `\`${texture.name}\` filters linearly, and the centre of texel i is at ${centre}.`,
  );
}

function coordinateSpace({ fetch, use, texture }: Access): SiteFinding | undefined {
  if (!takesFloatCoordinates(fetch) || isCubemap(fetch.shape) || use.highest.length === 0) return undefined;
  const lowest = Math.min(...use.lowest.slice(0, fetch.axes));
  const highest = Math.max(...use.highest.slice(0, fetch.axes));
  const [width] = texture.size;
  if (width <= 4) return undefined;
  const span = `The coordinates run from ${formatValue(lowest, 4)} to ${formatValue(highest, 4)}`;
  if (texture.sampler.normalizedCoords) {
    if (highest < width / 2 || use.outOfRange < use.fetches / 2) return undefined;
    return warning('coordinateSpace', `${span}, like texel numbers, but \`${texture.name}\` spans 0 to 1.`);
  }
  const varies = use.highest.some((high, axis) => high - use.lowest[axis]! > 0.5);
  if (!varies || lowest < 0 || highest > 1 || use.onCentres === use.fetches) return undefined;
  return warning('coordinateSpace', `${span}, as if normalized, but \`${texture.name}\` is addressed in texels.`);
}

function outOfRange(access: Access): SiteFinding | undefined {
  const { use, texture } = access;
  if (use.outOfRange <= use.notFinite) return undefined;
  const text = `${subject(use.outOfRange, use)} outside \`${texture.name}\`${fateOutside(access)}.`;
  return { kind: 'outOfRange', severity: use.outOfRange === use.fetches ? 'warning' : 'info', text };
}

function fateOutside({ fetch, use, texture: { sampler, size } }: Access): string {
  if (isSurfaceAccess(fetch)) return '';
  if (fetch.variant === 'index') return ', where the result is 0';
  const asked = sampler.address.slice(0, isCubemap(fetch.shape) ? 0 : fetch.axes).filter((_, axis) => {
    return use.lowest[axis]! < 0 || use.highest[axis]! >= (sampler.normalizedCoords ? 1 : size[axis]!);
  });
  if (asked.length === 0) return ', and sent to its nearest layer';
  const applied = asked.map((mode) => effectiveAddress(mode, sampler.normalizedCoords));
  const ignored = asked.find((mode, axis) => mode !== applied[axis]);
  const fate = [...new Set(applied)].map((mode) => fates[mode]).join(' or ');
  return `, and ${fate}${ignored ? `: ${ignored} needs normalized coordinates` : ''}`;
}

function filtering(site: SiteSummary, accuracy: SiteAccuracy | undefined): SiteFinding | undefined {
  if (site.onCentres === site.fetches) {
    const text = 'Filtering changes nothing: every fetch is on the centre of a texel.';
    return { kind: 'needlessFilter', severity: 'info', text };
  }
  if (!accuracy?.sampled) return undefined;
  const basis = accuracy.sampled < site.fetches ? `, in a sample of ${formatCount(accuracy.sampled)} fetches` : '';
  if (accuracy.unchangedByFilter === accuracy.sampled) {
    return { kind: 'needlessFilter', severity: 'info', text: `Filtering changes nothing on this data${basis}.` };
  }
  // Halves are exact in 8 bits, so what is left there is the rounding of the result.
  if (site.onCentres + site.onCorners === site.fetches || !(accuracy.maxWeightError > 0)) return undefined;
  const text = `The 8-bit filter weights cost up to ${formatValue(accuracy.maxWeightError, 2)} in accuracy${basis}.`;
  return { kind: 'weightError', severity: 'info', text };
}

function disagreement({ disagreements, sampled }: SiteAccuracy): SiteFinding | undefined {
  if (disagreements === 0) return undefined;
  return warning(
    'disagreement',
    `The model of the texture unit disagrees on ${formatCount(disagreements)} of ${counted(sampled, 'fetch', 'fetches')} ` +
      'checked. The values shown are those that the kernel received; their explanation may be off.',
  );
}
