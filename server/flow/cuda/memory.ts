// Linear device memory, and the copies that fill memory and arrays.
import { usualAlignment } from '../../../model/validity';
import type { Call } from '../../syntax/ir';
import { choose, variantsOf } from '../choices';
import { amountOf } from '../cpp/containers';
import type { CopyFact, MemoryFact } from '../facts';
import type { Machine } from '../machine';
import { type Polynomial } from '../polynomial';
import { doubt, holdsTextures, loseTrack } from '../reach';
import { dereference, firstElement, load, read, write } from '../store';
import { type ResolvedType, pointerTo, sizeOf, sizeType, unknownType } from '../types';
import { type Argument, type Place, type Value, constantOf, fieldsOf, numberOf } from '../values';
import { pitchedPointerType } from './declarations';
import { noticeUninitialized } from './descriptor-watch';
import { beginLifetime } from './lifetime';
import { Reader } from './reader';

export function allocate(
  machine: Machine,
  memory: MemoryFact,
  element: ResolvedType,
  content: Value = machine.opaque('memory', unknownType),
): Value {
  machine.lifetimes.set(memory, beginLifetime(machine));
  const start = firstElement(machine.newPlace(content, unknownType, { memory, space: 'device' }));
  return { ...start, type: pointerTo(element), element };
}

export function pointee(machine: Machine, argument: Argument | undefined): Place {
  return dereference(machine, argument ? load(machine, argument.operand) : numberOf(0));
}

const elementOf = ({ type }: Place): ResolvedType => (type.kind === 'pointer' ? type.to : unknownType);

export function allocateLinear(machine: Machine, [out, size]: readonly Argument[], call: Call): void {
  const target = pointee(machine, out);
  const pointers = variantsOf(machine, (pick) =>
    allocate(machine, { call, bytes: Reader.of(machine, pick, size).quantity }, elementOf(target)),
  );
  write(machine, target, choose(machine, pointers));
}

function pitched(
  machine: Machine,
  call: Call,
  width: Reader,
  rows: Polynomial | undefined,
  element: ResolvedType,
): readonly [Value, Value] {
  const bytes = width.quantity;
  // The pitch belongs to the device, so it stays a symbol even for a constant width.
  const pitch = machine
    .operation('pitch', [amountOf(machine, width.value)], { isInteger: true, min: 1 })
    .times(usualAlignment.base);
  return [allocate(machine, { call, bytes, rows, pitch }, element), numberOf(pitch, sizeType)];
}

export function allocatePitched(machine: Machine, [out, pitchOut, width, rows]: readonly Argument[], call: Call): void {
  const target = pointee(machine, out);
  const variants = variantsOf(machine, (pick) =>
    pitched(
      machine,
      call,
      Reader.of(machine, pick, width),
      Reader.of(machine, pick, rows).quantity?.amount,
      elementOf(target),
    ),
  );
  [target, pointee(machine, pitchOut)].forEach((place, index) => {
    write(
      machine,
      place,
      choose(
        machine,
        variants.map(({ guard, value }) => ({ guard, value: value[index]! })),
      ),
    );
  });
}

export function allocateVolume(machine: Machine, [out, extent]: readonly Argument[], call: Call): void {
  const variants = variantsOf(machine, (pick) => {
    const size = Reader.of(machine, pick, extent);
    const depth = size.get('depth').quantity?.amount;
    const [ptr, pitch] = pitched(
      machine,
      call,
      size.get('width'),
      depth && size.get('height').quantity?.amount.times(depth),
      unknownType,
    );
    return fieldsOf(
      pitchedPointerType,
      Object.entries({ ptr, pitch, xsize: size.get('width').value, ysize: size.get('height').value }),
    );
  });
  write(machine, pointee(machine, out), choose(machine, variants));
}

/** Moves handles, and the structs that hold them, to where a kernel will read them. */
export function copyContent(
  machine: Machine,
  to: Value,
  from: Value,
  size: Value | undefined,
  copiesNumbers = false,
): void {
  if (from.kind !== 'pointer' || !(copiesNumbers || holdsTextures(from))) {
    if (to.kind === 'pointer' && !to.target.cell.memory)
      doubt(machine, to.target, 'memory', to.target.type.kind === 'scalar');
    return;
  }
  const isOneElement = !from.index || (constantOf(size) !== undefined && constantOf(size) === sizeOf(from.element));
  const isWholeArray = from.index?.value === 0 && to.kind === 'pointer' && to.index?.value === 0;
  if (isOneElement || (from.index?.value !== 0 && from.element.kind === 'record'))
    write(machine, dereference(machine, to), read(machine, dereference(machine, from)));
  else if (isWholeArray) write(machine, to.target, read(machine, from.target));
  else loseTrack(from);
}

export function copyToSymbol(machine: Machine, [symbol, source, size, offset]: readonly Argument[]): void {
  if (symbol?.operand.kind !== 'place' || !source) return void (source && loseTrack(load(machine, source.operand)));
  const { operand } = symbol;
  const from = load(machine, source.operand);
  const skipped = offset ? amountOf(machine, load(machine, offset.operand)) : numberOf(0).amount;
  if (operand.type.kind === 'array') {
    const index = skipped.times(1 / (sizeOf(operand.type.of) ?? 1));
    const start = { ...firstElement(operand), index };
    return copyContent(machine, start, from, size && load(machine, size.operand), true);
  }
  const value = from.kind === 'pointer' && skipped.value === 0 ? read(machine, dereference(machine, from)) : undefined;
  const isOfItsType = value && (value.type.kind === operand.type.kind || value.kind === 'texture');
  if (!isOfItsType) loseTrack(from);
  write(
    machine,
    operand,
    isOfItsType ? value : machine.unknown(symbol.expression?.span.text() ?? 'symbol', operand.type, operand.slot),
  );
}

type Copy = Omit<CopyFact, 'call' | 'bindings'>;

function destination({ value }: Reader): Pick<Copy, 'array' | 'memory'> {
  return {
    array: value.kind === 'array' ? value.array : undefined,
    memory: value.kind === 'pointer' ? value.target.cell.memory : undefined,
  };
}

function source({ value }: Reader): Pick<Copy, 'element'> {
  return {
    element: value.kind === 'pointer' ? value.element : value.type.kind === 'pointer' ? value.type.to : undefined,
  };
}

/** A copy that starts inside a row cannot be meant to cover it. */
const wholeRow = (start: Reader, width: Reader): Copy['width'] => (start.constant ? undefined : width.quantity);

function driverCopy(copy: Reader): Copy {
  const { array } = destination(copy.get('dstArray'));
  return {
    array,
    unit: 'rowBytes',
    width: copy.get('WidthInBytes').quantity,
    pitch: copy.has('srcPitch') ? copy.get('srcPitch').quantity : undefined,
  };
}

const copyDescriptions = new Map(
  Object.entries<(argument: (index: number) => Reader) => Copy>({
    cudaMemcpy: (argument) => ({
      ...destination(argument(0)),
      ...source(argument(1)),
      unit: 'allBytes',
      width: argument(2).quantity,
    }),
    cudaMemcpy2D: (argument) => ({
      ...destination(argument(0)),
      ...source(argument(2)),
      unit: 'rowBytes',
      width: argument(4).quantity,
      pitch: argument(3).quantity,
    }),
    cudaMemcpyToArray: (argument) => ({
      ...destination(argument(0)),
      ...source(argument(3)),
      unit: 'allBytes',
      width: argument(4).quantity,
    }),
    cudaMemcpy2DToArray: (argument) => ({
      ...destination(argument(0)),
      ...source(argument(3)),
      unit: 'rowBytes',
      width: wholeRow(argument(1), argument(5)),
      pitch: argument(4).quantity,
    }),
    cudaMemcpy2DFromArray: (argument) => ({
      ...destination(argument(2)),
      unit: 'rowBytes',
      width: wholeRow(argument(3), argument(5)),
      pitch: argument(1).quantity,
    }),
    cudaMemcpy3D: (argument) => {
      const copy = argument(0).target;
      const isDownload = !destination(copy.get('dstArray')).array && destination(copy.get('srcArray')).array;
      const { array } = destination(copy.get(isDownload ? 'srcArray' : 'dstArray'));
      const linear = isDownload ? 'dstPtr' : 'srcPtr';
      return {
        array,
        ...source(copy.get(linear, 'ptr')),
        unit: 'elements',
        width: copy.get('extent', 'width').quantity,
        pitch: copy.has(linear) ? copy.get(linear, 'pitch').quantity : undefined,
      };
    },
    cuMemcpy2D: (argument) => driverCopy(argument(0).target),
    cuMemcpy3D: (argument) => driverCopy(argument(0).target),
    cuMemcpyHtoA: (argument) => ({ ...destination(argument(0)), unit: 'allBytes', width: argument(3).quantity }),
    cuMemcpyHtoD: (argument) => ({
      ...destination(argument(0)),
      ...source(argument(1)),
      unit: 'allBytes',
      width: argument(2).quantity,
    }),
  }),
);

/** False where `id` is no copy. */
export function copy(machine: Machine, id: string, given: readonly Argument[], call: Call): boolean {
  const describe = copyDescriptions.get(id);
  if (!describe) return false;
  const variants = variantsOf(machine, (pick) => describe((index) => Reader.of(machine, pick, given[index])));
  for (const { guard, value } of variants)
    if (!machine.logic.isGuess(guard) && !machine.logic.mayBeImpossible(machine.path))
      machine.facts.copies.push({ ...value, call, bindings: machine.frame.context.bindings });
  const [to, from, size] = given.map(({ operand }) => load(machine, operand));
  if (to && from && (id === 'cudaMemcpy' || id === 'cuMemcpyHtoD')) copyContent(machine, to, from, size);
  if (id === 'cudaMemcpy3D')
    noticeUninitialized(machine, given[0], call, () => [['srcArray'], ['srcPos', 'x'], ['dstArray'], ['dstPos', 'x']]);
  return true;
}
