// The grid, the block and the size of the job, from the launch where it says and from the kernel where it does not.
import { type Dimensions, volumeOf } from '../../../model/launch';
import type { LaunchFact, TextureFact } from '../../flow/facts';
import type { Polynomial } from '../../flow/polynomial';
import { boolType, components } from '../../flow/types';
import { Assumptions, symbolsOf } from './assumptions';
import { isNamedAsPitch, isNamedAsSmall } from './guesses';
import type { KernelHabits } from './kernel-habits';

const maxBlockThreads = 1024;
const usualBlocks: readonly Dimensions[] = [
  [128, 1, 1],
  [16, 16, 1],
  [8, 8, 4],
];
/** Small enough for the CPU executor, and large enough to see a pattern. */
const usualSide = { flat: 128, rays: 64, volume: 32 };
const usualCount = 4096;
/** A smaller texture is more likely a table than the picture that the kernel works on. */
const smallestPicture = 16;

export interface Geometry {
  readonly grid: Dimensions;
  readonly block: Dimensions;
  /** The threads that do work, on each axis. */
  readonly extent: Dimensions;
  readonly axes: number;
  readonly assumptions: Assumptions;
}

export function perAxis(make: (axis: number) => number): Dimensions {
  return [make(0), make(1), make(2)];
}

/** What the kernel compares its threads' position on an axis with. */
function limitOn(axis: number, launch: LaunchFact | undefined): Polynomial | undefined {
  const isOnAxis = (index: Polynomial): boolean => {
    const varying = symbolsOf(index).filter(({ role }) => role === 'thread');
    const ownAxis = varying.every(({ name }) => name.endsWith(`.${components[axis]}`));
    return ownAxis && varying.some(({ name }) => name.startsWith('blockIdx'));
  };
  const isFixed = (bound: Polynomial): boolean =>
    symbolsOf(bound).every(({ role }) => !role) && (bound.value ?? Infinity) > 1;
  return launch?.limits.find(([index, bound]) => isOnAxis(index) && isFixed(bound))?.[1];
}

function texturesOf(launch: LaunchFact | undefined): TextureFact[] {
  const samples = launch?.fetches.flatMap((fetch) => fetch.samples) ?? [];
  return [...new Set(samples.flatMap(({ fact }) => fact.texture ?? []))];
}

/** The numbers among the arguments, each with its parameter's name. */
function numbersGiven(launch: LaunchFact | undefined): (readonly [string, Polynomial])[] {
  return (launch?.arguments() ?? []).flatMap((argument, index) => {
    const isNumber = argument.kind === 'number' && argument.type !== boolType;
    return isNumber ? [[launch!.kernel.parameters[index]!.name.id, argument.amount] as const] : [];
  });
}

function startAssuming(
  launch: LaunchFact | undefined,
  axes: number,
  pitchUnits: ReadonlyMap<string, number>,
): Assumptions {
  const fetchAxes = Math.max(1, ...(launch?.fetches.map(({ fetch }) => fetch.axes) ?? []));
  const side = axes === 3 ? usualSide.volume : fetchAxes === 3 ? usualSide.rays : usualSide.flat;
  const textures = texturesOf(launch);
  const isLarge = ({ size }: TextureFact, axis: number): boolean => (size[axis]?.amount.value ?? 0) >= smallestPicture;
  const picture = textures.find(
    (texture) => isLarge(texture, 1) && (texture.shape === '3D') === (axes === 3) && (axes === 3 || fetchAxes < 3),
  );
  const threadsOn = (axis: number): number | undefined => {
    const [grid, block] = [launch?.grid[axis]?.value, launch?.block[axis]?.value];
    return limitOn(axis, launch)?.value ?? (grid && block ? grid * block : undefined);
  };
  const size = perAxis(
    (axis) => (axes > 1 && axis < axes ? threadsOn(axis) : undefined) ?? (picture?.size[axis]?.amount.value || side),
  );
  const table = textures.find(({ resource }) => resource.value === 'linear')?.size[0]?.amount.value;
  const count = axes > 1 ? size[0] * size[1] : (threadsOn(0) ?? table ?? (fetchAxes > 1 ? size[0] : usualCount));
  return new Assumptions(size, count, pitchUnits);
}

export function inferGeometry(
  launch: LaunchFact | undefined,
  { indices }: KernelHabits,
  pitchUnits: ReadonlyMap<string, number>,
): Geometry {
  const uses = (builtIn: string, axis: number): boolean => indices.has(`${builtIn}.${components[axis]}`);
  const axes = 1 + Math.max(...perAxis((axis) => (uses('threadIdx', axis) || uses('blockIdx', axis) ? axis : 0)));
  const threadAxes = 1 + Math.max(...perAxis((axis) => (uses('threadIdx', axis) ? axis : 0)));
  const assumptions = startAssuming(launch, axes, pitchUnits);
  const lengthOn = (axis: number): number => (axes === 1 ? assumptions.count : assumptions.size[axis]!);

  const usualBlock = perAxis((axis) => (uses('threadIdx', axis) ? usualBlocks[threadAxes - 1]![axis]! : 1));
  launch?.block.forEach((threads, axis) => assumptions.assume(threads?.symbol, usualBlock[axis]!));
  const given = numbersGiven(launch);
  for (const [name, { symbol }] of given) {
    const isNoSize = symbol && (!symbol.isInteger || isNamedAsSmall(name));
    if (isNoSize) assumptions.assume(symbol, assumptions.guess(name, symbol.isInteger));
  }
  for (let axis = 0; axis < axes; axis++) assumptions.assumeSize(limitOn(axis, launch), lengthOn(axis));
  for (const { size, shape, resource, sizeInBytes } of texturesOf(launch)) {
    if (!sizeInBytes?.amount.symbol) assumptions.assumeSize(sizeInBytes?.amount, assumptions.count);
    size.forEach((length, axis) => {
      const layers = axis === 2 && shape !== '3D' && axes < 3 ? 6 : assumptions.size[axis]!;
      assumptions.assumeSize(length?.amount, resource.value === 'linear' ? assumptions.count : layers);
    });
  }

  // Whatever else threads are held below is a size too, as where one axis of the grid covers two of the data.
  for (const [index, bound] of launch?.limits ?? []) {
    const isSize = symbolsOf(index).some(({ name }) => name.startsWith('blockIdx')) && bound.symbol?.isInteger;
    if (isSize && !bound.symbol.role && !bound.symbol.isLocal) assumptions.assumeSize(bound, lengthOn(0));
  }

  // A grid that is computed from the arguments must agree with them.
  const pitchesLast = given.toSorted(([a], [b]) => Number(isNamedAsPitch(a)) - Number(isNamedAsPitch(b)));
  for (const [name, amount] of pitchesLast) assumptions.valueOf(amount, name);

  const hostBlock = perAxis((axis) => assumptions.settledCount(launch?.block[axis]) ?? usualBlock[axis]!);
  const isKnown = launch?.block.every((threads) => threads?.value !== undefined);
  const block = isKnown || volumeOf(hostBlock) <= maxBlockThreads ? hostBlock : usualBlock;
  const limits = perAxis((axis) => assumptions.settledCount(limitOn(axis, launch)) ?? NaN);
  const covering = (axis: number): number =>
    uses('blockIdx', axis) ? Math.ceil((limits[axis] || lengthOn(axis)) / block[axis]!) : 1;
  const grid = perAxis((axis) => assumptions.settledCount(launch?.grid[axis]) ?? covering(axis));
  launch?.grid.forEach((blocks, axis) => assumptions.assume(blocks?.symbol, grid[axis]!));
  const extent = perAxis((axis) => limits[axis] || grid[axis]! * block[axis]!);
  return { grid, block, extent, axes, assumptions };
}

/** An amount's value in the thread at this position of the whole grid. */
export function valueAtThread({ grid, block, assumptions }: Geometry, amount: Polynomial, at: Dimensions): number {
  return assumptions.valueInThread(amount, (name) => {
    const [builtIn, component] = name.split('.');
    const axis = components.findIndex((each) => each === component);
    const [position = 0, threads = 1] = [at[axis], block[axis]];
    if (builtIn === 'threadIdx') return position % threads;
    if (builtIn === 'blockIdx') return Math.floor(position / threads);
    return builtIn === 'blockDim' ? threads : builtIn === 'gridDim' ? grid[axis] : undefined;
  });
}

export function valueAtLastThread(geometry: Geometry, amount: Polynomial): number {
  const { grid, block, extent } = geometry;
  const last = perAxis((axis) => Math.min(extent[axis]!, grid[axis]! * block[axis]!) - 1);
  return valueAtThread(geometry, amount, last);
}
