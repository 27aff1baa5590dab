import { type Format, elementBytes, isBlockType } from '../../model/format';
import { type ArrayFact, type CopyFact, History, type Quantity, type TextureFact } from '../flow/facts';
import type { Polynomial } from '../flow/polynomial';
import { type Bindings, noBindings } from '../flow/types';
import type { Call, Expression } from '../syntax/ir';
import { contains } from '../syntax/location';
import { type Edits, assignedValue, extend, fix, replace, written } from './edits';
import { type Report, type Rule, type RuleInput, forCreations, formatName, genericTypeOf, quote, typeIn } from './rule';

interface Slip {
  readonly owner: { readonly call: Call; readonly bindings: Bindings };
  readonly quantity: Quantity;
  /** What CUDA calls the number. */
  readonly field: string;
  readonly problem: 'notBytes' | 'notElements' | 'bytesTwice' | 'pointerSize';
  readonly format: Format;
  readonly madeBy?: Call;
}

/** Whether a number that should be the bytes of `count` elements is that count, or has a smaller element's size. */
function isShort(quantity: Quantity, count: Polynomial | undefined, format: Format): boolean {
  const factor = quantity.sizeFactor ?? 1;
  return (
    factor > 0 &&
    factor < elementBytes(format) &&
    quantity.amount.value !== 0 &&
    quantity.amount.equals(count?.times(factor))
  );
}

function editsOf(
  { sources }: RuleInput,
  { problem, quantity }: Slip,
  given: Expression | undefined,
  size: string,
): Edits {
  const product =
    given?.kind === 'binary' && given.operator === '*' && given.right.kind === 'sizeof' ? given : undefined;
  if (problem === 'pointerSize') return [];
  if (problem === 'notBytes')
    return quantity.sizeFactor ? [replace(product?.right.span, size)] : extend(given, '*', size);
  const count = written(sources, product?.left.span);
  return count ? [replace(given?.span, count)] : extend(given, '/', size);
}

/** The type of a `cudaCreateChannelDesc<T>()` in the same function as `given`, which holds for every instance of a template. */
function typeBeside(
  { sources }: RuleInput,
  madeBy: Call | undefined,
  given: Expression | undefined,
): string | undefined {
  const type = genericTypeOf(madeBy);
  if (!type || !given) return undefined;
  const places = [type, given].map(({ span }) => span.shown());
  const makers = sources.source(places[0]!.file)?.functionsMentioning(new Set(['cudaCreateChannelDesc'])) ?? [];
  return makers.some(({ span }) => places.every((place) => contains(span.shown(), place)))
    ? type.span.text()
    : undefined;
}

function report(input: RuleInput, slip: Slip): Report {
  const { owner, quantity, field, problem, format } = slip;
  const { call, bindings } = owner;
  const given = quantity.argument ?? (quantity.origin && assignedValue(quantity.origin.expression));
  const [bytes, texel, it] = [elementBytes(format), formatName(format), given ? quote(given) : 'it'];
  const size =
    format.type === 'f16' ? `${bytes}` : `sizeof(${typeBeside(input, slip.madeBy, given) ?? typeIn(bindings, texel)})`;
  const counted = quantity.sizeFactor
    ? `takes ${quantity.sizeFactor} of them for each ${texel}`
    : `is in elements of ${texel}`;
  const messages = {
    notBytes: `Covers 1/${bytes / (quantity.sizeFactor ?? 1)} of the data: ${field} counts bytes, but ${it} ${counted}.`,
    notElements: `Is ${bytes} times too large: ${field} counts elements of ${texel}, but ${it} is in bytes.`,
    bytesTwice: `Is ${bytes} times too large: ${it} multiplies a size that is in bytes already.`,
    pointerSize: `Covers 8 bytes: ${it} is the size of a pointer, not of what it points to.`,
  };
  return {
    severity: 'warning',
    at: given?.span.shown().file === call.span.shown().file ? given.span : call.span,
    message: messages[problem],
    evidence: [
      [given?.span, field],
      [call.span, 'used here'],
    ],
    fixes: () => [
      fix(
        problem === 'notBytes' ? `Count in ${size}` : `Leave out ${size}`,
        'unsafe',
        editsOf(input, slip, given, size),
      ),
    ],
  };
}

/** Units cannot be confused where an element is one byte. */
function wideFormat(format: Format | undefined): Format | undefined {
  return format && !isBlockType(format.type) && elementBytes(format) > 1 ? format : undefined;
}

function resourceSlip(texture: TextureFact): Slip | undefined {
  const { pointer, sizeInBytes, pitch, size, view } = texture;
  const format = view ? undefined : wideFormat(texture.format.value);
  if (!format) return undefined;
  const [width] = size;
  const bytes = elementBytes(format);
  const slip = (quantity: Quantity, field: string, problem: Slip['problem'], owner: Slip['owner'] = texture): Slip => ({
    owner,
    quantity,
    field,
    problem,
    format,
    madeBy: texture.format.madeBy,
  });
  const memory = pointer?.memory;
  const allocated = memory?.bytes;
  if (sizeInBytes && !memory?.pitch) {
    if (sizeInBytes.history & History.pointerSize && sizeInBytes.amount.value === 8)
      return slip(sizeInBytes, 'sizeInBytes', 'pointerSize');
    if (isShort(sizeInBytes, allocated?.amount.times(1 / bytes), format))
      return slip(sizeInBytes, 'sizeInBytes', 'notBytes');
    if (allocated?.sizeFactor === bytes && sizeInBytes.amount.equals(allocated.amount.times(bytes)))
      return slip(sizeInBytes, 'sizeInBytes', 'bytesTwice');
  }
  const used = sizeInBytes?.amount.times(1 / bytes) ?? (memory?.pitch && width?.amount);
  if (allocated && isShort(allocated, used, format))
    return slip(allocated, "the allocation's size", 'notBytes', { call: memory.call, bindings: noBindings });
  if (!pitch || !width) return undefined;
  const isWidthInBytes = width.sizeFactor === bytes || width.amount.equals(memory?.pitch);
  if (isWidthInBytes) return slip(width, 'width', 'notElements');
  if (isShort(pitch, memory?.pitch?.times(1 / bytes), format) || isShort(pitch, width.amount, format))
    return slip(pitch, 'pitchInBytes', 'notBytes');
  return width.amount.equals(pitch.amount) ? slip(width, 'width', 'notElements') : undefined;
}

function arraySlip(array: ArrayFact): Slip | undefined {
  const format = wideFormat(array.format.value);
  const [width] = array.size;
  return format && width?.sizeFactor === elementBytes(format)
    ? { owner: array, quantity: width, field: "an array's width", problem: 'notElements', format }
    : undefined;
}

function copySlip(input: RuleInput, copy: CopyFact): Slip | undefined {
  const { array, memory, unit, width, pitch } = copy;
  const onMemory = (): TextureFact | undefined =>
    input.creations.flat().find(({ fact }) => fact.pointer?.memory === memory)?.fact;
  const format = wideFormat(array ? array.format.value : memory && onMemory()?.format.value);
  if (!format || !width || (array && arraySlip(array))) return undefined;
  const slip = (quantity: Quantity, field: string, problem: Slip['problem']): Slip => ({
    owner: copy,
    quantity,
    field,
    problem,
    format,
  });
  const bytes = elementBytes(format);
  const columns = array ? array.size[0]?.amount : memory?.bytes?.amount.times(1 / bytes);
  const rows = array?.size[1]?.amount;
  const all = array && rows?.value !== 0 ? rows && columns?.times(rows) : columns;
  if (unit === 'elements' && width.amount.equals(columns?.times(bytes)))
    return slip(width, "the extent's width", 'notElements');
  if (unit === 'allBytes' && isShort(width, all, format)) return slip(width, "the copy's size", 'notBytes');
  if (unit === 'rowBytes' && isShort(width, columns, format)) return slip(width, "the copy's width", 'notBytes');
  // A narrower copy has a narrower pitch.
  const coversRows = width.amount.equals(columns?.times(unit === 'elements' ? 1 : bytes));
  return pitch && coversRows && isShort(pitch, columns, format)
    ? slip(pitch, "the copy's pitch", 'notBytes')
    : undefined;
}

export const sizeUnits: Rule = {
  id: 'size-units',
  check: (input) => [
    ...forCreations(input, (texture) => {
      const slip = resourceSlip(texture);
      return slip && report(input, slip);
    }),
    ...[...input.arrays.map(arraySlip), ...input.copies.map((copy) => copySlip(input, copy))].flatMap((slip) =>
      slip ? report(input, slip) : [],
    ),
  ],
};
