// Where a sample of a run's fetches landed.
import { isSurfaceAccess } from '../../model/fetch-functions';
import { elementBytes } from '../../model/format';
import type { Texture } from '../../model/texture';
import type { FetchFilter, SamplePoints } from '../../model/trace';
import { fetchArguments } from '../../model/unit/fetch-arguments';
import type { Entries } from '../device/structs';
import { samplingPlan } from './fetch-log';
import { selectionOf } from './fetches';
import type { Run } from './run';
import { unitOf } from './units';

const maxPoints = 2 ** 16;

interface Landing {
  readonly coordinate: number;
  readonly texel: number;
  readonly outOfRange: boolean;
}

/** One for each axis; none where the fetch read nothing. */
function landingsOf(entry: Entries, texture: Texture): Landing[] {
  const at = entry.readArguments(fetchArguments());
  if (isSurfaceAccess(entry.function)) {
    return [Math.floor(at.x / elementBytes(texture.format)), at.y].map((index, axis) => {
      const outOfRange = index < 0 || index >= texture.size[axis]!;
      return { coordinate: index + 0.5, texel: outOfRange ? -1 : index, outOfRange };
    });
  }
  const centring = entry.function.variant === 'index' ? 0.5 : 0;
  return unitOf(texture)
    .explain(entry.function, at)
    .axes.map(({ coordinate, texels, fraction, outOfRange }) => ({
      coordinate: coordinate + centring,
      texel: texels[fraction > 0.5 ? 1 : 0],
      outOfRange,
    }));
}

/** Whether every fetch passes, so that the run's own sample can spare a rerun. */
function selectsEverything(run: Run, { thread, site, texels, outOfRangeOnly }: FetchFilter): boolean {
  if (thread || site !== undefined || outOfRangeOnly) return false;
  if (!texels) return true;
  const texture = run.job.inputs.launch.textures.find(({ name }) => name === texels.name);
  if (texture?.levels !== 1 || texture.size[2] !== 1) return false;
  const [width, height] = texture.size;
  const covers =
    texels.x <= 0 && texels.y <= 0 && texels.x + texels.width >= width && texels.y + texels.height >= height;
  return (
    covers &&
    run.summary.sites.every(({ uses }) => uses.every((use) => use.texture === texels.name && use.misfits === 0))
  );
}

export function samplePoints(run: Run, filter: FetchFilter, limit: number): SamplePoints {
  const most = Math.max(1, Math.min(limit, maxPoints));
  const kept = selectsEverything(run, filter) ? run.sample.read() : undefined;
  const suffices = kept && kept.length <= most && (kept.length === run.accesses || kept.length * 4 >= most);
  const { total, entries } = suffices
    ? { total: run.accesses, entries: kept }
    : run.job.log({ ...selectionOf(run, filter), borderCounts: true }, samplingPlan(most, run.accesses));
  const points = {
    total,
    positions: new Float32Array(entries.length * 2),
    sentTo: new Int32Array(entries.length * 2),
    outOfRange: new Uint8Array(entries.length),
    sites: new Uint32Array(entries.length),
  };
  for (let i = 0; i < entries.length; i++) {
    const texture = run.bindings.slots[entries.moveTo(i).slot]?.input.texture;
    const landings = texture ? landingsOf(entries, texture) : [];
    const [x, y] = landings;
    points.positions.set([x?.coordinate ?? NaN, y?.coordinate ?? 0.5], i * 2);
    points.sentTo.set([x?.texel ?? -1, y?.texel ?? 0], i * 2);
    points.outOfRange[i] = Number(landings.some((landing) => landing.outOfRange));
    points.sites[i] = entries.site;
  }
  return points;
}
