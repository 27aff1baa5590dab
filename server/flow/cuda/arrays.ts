// CUDA arrays and mipmapped arrays.
import type { Shape } from '../../../model/texture';
import type { Call } from '../../syntax/ir';
import { choose, variantsOf } from '../choices';
import type { ArrayFact, Quantity } from '../facts';
import type { Machine } from '../machine';
import { builtInType } from '../types';
import { type Argument, type Value, numberOf } from '../values';
import { arrayFlags } from './declarations';
import { readChannelDesc, readNamedFormat } from './formats';
import { beginLifetime } from './lifetime';
import { Reader } from './reader';

const arrayType = builtInType('cudaArray_t')!;

const mipmappedType = builtInType('cudaMipmappedArray_t')!;

type Described = Omit<ArrayFact, 'call' | 'shape' | 'bindings'>;

function shapeOf({ size, flags }: Described): Shape | undefined {
  if (flags.value === undefined) return undefined;
  // A size that is not a constant is taken not to be 0.
  const [hasHeight, hasDepth] = [size[1], size[2]].map((axis) => axis?.amount.value !== 0);
  const layers = flags.value & arrayFlags.layered ? 'Layered' : '';
  if (flags.value & arrayFlags.cubemap) return `cubemap${layers}`;
  if (hasDepth && !layers) return size[2] && '3D';
  return `${hasHeight ? '2D' : '1D'}${layers}`;
}

function newArray(
  machine: Machine,
  call: Call,
  given: readonly Argument[],
  describe: (argument: (index: number) => Reader) => Described,
): Value {
  const variants = variantsOf(machine, (pick) => describe((index) => Reader.of(machine, pick, given[index])));
  const options = variants.map(({ guard, value }) => {
    // A width of 0 is a placeholder that unseen code fills in, and so are the other sizes.
    const sizes = value.size[0]?.amount.value === 0 ? { size: [] } : { shape: shapeOf(value) };
    const array = { ...value, ...sizes, call, bindings: machine.frame.context.bindings };
    if (
      !machine.logic.isGuess(guard) &&
      !machine.logic.mayBeImpossible(machine.path) &&
      (machine.isWholeProgram || variants.length <= 2)
    )
      machine.facts.arrays.push(array);
    machine.lifetimes.set(array, beginLifetime(machine));
    return { guard, value: { kind: 'array', type: value.levels ? mipmappedType : arrayType, array } as const };
  });
  return choose(machine, options);
}

const sizeIn = (struct: Reader, ids: readonly string[]): (Quantity | undefined)[] =>
  ids.map((id) => struct.get(id).quantity);
const extentOf = (extent: Reader): (Quantity | undefined)[] => sizeIn(extent, ['width', 'height', 'depth']);
const asIs = (constant: number): number => constant;

function driverArray(descriptor: Reader, is3D: boolean): Described {
  const format = readNamedFormat(descriptor.get('Format'), descriptor.get('NumChannels'));
  const size = [...sizeIn(descriptor, ['Width', 'Height']), is3D ? descriptor.get('Depth').quantity : numberOf(0)];
  return { format, size, flags: is3D ? descriptor.get('Flags').setting(asIs) : { value: 0 } };
}

/** Each gives the array that its function stores through its first argument. */
export const arrayMakers: ReadonlyMap<string, (machine: Machine, given: readonly Argument[], call: Call) => Value> =
  new Map([
    ...Object.entries<(argument: (index: number) => Reader) => Described>({
      cudaMallocArray: (argument) => ({
        format: readChannelDesc(argument(1).target),
        size: [argument(2).quantity, argument(3).quantity, numberOf(0)],
        flags: argument(4).setting(asIs),
      }),
      cudaMalloc3DArray: (argument) => ({
        format: readChannelDesc(argument(1).target),
        size: extentOf(argument(2)),
        flags: argument(3).setting(asIs),
      }),
      cudaMallocMipmappedArray: (argument) => ({
        format: readChannelDesc(argument(1).target),
        size: extentOf(argument(2)),
        levels: argument(3).quantity,
        flags: argument(4).setting(asIs),
      }),
      cuArrayCreate: (argument) => driverArray(argument(1).target, false),
      cuArray3DCreate: (argument) => driverArray(argument(1).target, true),
      cuMipmappedArrayCreate: (argument) => ({
        ...driverArray(argument(1).target, true),
        levels: argument(2).quantity,
      }),
    }).map(
      ([id, describe]) =>
        [
          id,
          (machine: Machine, given: readonly Argument[], call: Call): Value => newArray(machine, call, given, describe),
        ] as const,
    ),
    ['cudaGetMipmappedArrayLevel', mipLevel],
    ['cuMipmappedArrayGetLevel', mipLevel],
  ]);

function mipLevel(machine: Machine, given: readonly Argument[]): Value {
  const levels = variantsOf(machine, (pick): Value => {
    const { value } = Reader.of(machine, pick, given[1]);
    if (value.kind !== 'array') return machine.opaque('level', arrayType);
    const level = Reader.of(machine, pick, given[2]).constant;
    const size = value.array.size.map((axis, index) => {
      const full = axis?.amount.value;
      if (level === 0 || full === 0 || (index === 2 && value.array.shape !== '3D')) return axis;
      return full === undefined || level === undefined ? undefined : numberOf(Math.max(1, full >> level));
    });
    const array = { ...value.array, size, levels: undefined };
    machine.lifetimes.set(array, machine.lifetimes.get(value.array)!);
    return { kind: 'array', type: arrayType, array };
  });
  return choose(machine, levels);
}
