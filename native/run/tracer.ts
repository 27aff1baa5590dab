// Tells the recorder what the launch's handles are, and what to look for.
import { type FetchFunction, isSurfaceAccess } from '../../model/fetch-functions';
import { elementBytes } from '../../model/format';
import { addressModes } from '../../model/sampler';
import type { Texture } from '../../model/texture';
import type { FetchFilter } from '../../model/trace';
import { fetchArguments } from '../../model/unit/fetch-arguments';
import { toLevelSteps } from '../../model/unit/mip-filter';
import { encodeStructs, numberedFunctions, slotStruct, tracerStruct } from '../device/structs';
import type { Executor, Scope } from '../executor';
import type { Slot } from './bindings';
import type { ReadCounts } from './counters';
import { refuse } from './refusals';
import { takesNormalizedCoordinates, unitOf } from './units';

export interface Selection extends Omit<FetchFilter, 'thread'> {
  /** The first and the last, by number. */
  readonly threads?: readonly [number, number];
  /** Whether a fetch of the border counts as one in a rectangle that reaches the edge. */
  readonly borderCounts?: boolean;
}

export interface TracerPlan {
  readonly selection: Selection;
  readonly reads?: ReadonlyMap<string, ReadCounts>;
  /** Further members of the struct: a log's, the counters', a watched address. */
  readonly members: object;
}

function functionBits(includes: (fetch: FetchFunction, index: number) => boolean): bigint {
  return numberedFunctions.reduce((bits, fetch, i) => (includes(fetch, i) ? bits | (1n << BigInt(i)) : bits), 0n);
}

/** A trial fetch with each function shows which of them read the texture, and which address modes really apply. */
function describeSampling(texture: Texture): object {
  const { sampler, resource } = texture;
  const trials = numberedFunctions.map((fetch) =>
    isSurfaceAccess(fetch) ? [] : unitOf(texture).explain(fetch, fetchArguments()).axes,
  );
  const axes = trials.reduce((most, trial) => (trial.length >= most.length ? trial : most));
  return {
    fits: functionBits((_, i) => trials[i]!.length > 0),
    address: [0, 1, 2].map((axis) => addressModes.indexOf(axes[axis]?.mode ?? 'clamp')),
    linear: Number(sampler.filter === 'linear' && resource !== 'linear'),
    normalized: Number(takesNormalizedCoordinates(texture)),
    mipLinear: Number(sampler.mipFilter === 'linear'),
    mipBias: toLevelSteps(sampler.mipBias),
    minLevel: toLevelSteps(sampler.minLevel),
    maxLevel: toLevelSteps(sampler.maxLevel),
  };
}

function describeSlot({ input: { texture }, kind, handle, object }: Slot, reads: ReadCounts | undefined): object {
  const { size, levels, shape, format } = texture;
  const access =
    kind === 'surface'
      ? { isSurface: 1, fits: functionBits(isSurfaceAccess) }
      : { reads: reads?.address ?? 0, ...describeSampling(texture) };
  return {
    handle,
    object,
    size,
    levels,
    isVolume: Number(shape === '3D'),
    elementBytes: elementBytes(format),
    ...access,
  };
}

function describeFilter(
  { threads, site, texels, outOfRangeOnly, borderCounts }: Selection,
  slots: readonly Slot[],
): object {
  const names = slots.map(({ input }) => input.launched.name);
  if (texels && !names.includes(texels.name)) refuse(`The launch has no texture \`${texels.name}\`.`);
  const box = texels && {
    firstSlot: names.indexOf(texels.name),
    lastSlot: names.lastIndexOf(texels.name),
    level: texels.level,
    z: texels.z,
    left: Math.floor(texels.x),
    top: Math.floor(texels.y),
    right: Math.ceil(texels.x + texels.width),
    bottom: Math.ceil(texels.y + texels.height),
  };
  return {
    firstThread: threads?.[0] ?? 0,
    lastThread: threads?.[1] ?? Number.MAX_SAFE_INTEGER,
    site: site ?? -1,
    outOfRangeOnly: Number(outOfRangeOnly ?? false),
    borderCounts: Number(borderCounts ?? false),
    firstSlot: -1,
    ...box,
  };
}

export function encodeTracer(executor: Executor, slots: readonly Slot[], plan: TracerPlan, scope: Scope): Uint8Array {
  const described = slots.map((slot) => describeSlot(slot, plan.reads?.get(slot.input.launched.name)));
  const table = encodeStructs(slotStruct, [...described, {}]);
  const memory = scope.own(executor.allocateApart(table.length));
  memory.write(table);
  const filter = describeFilter(plan.selection, slots);
  return encodeStructs(tracerStruct, [{ slots: memory.address, slotCount: slots.length + 1, filter, ...plan.members }]);
}
