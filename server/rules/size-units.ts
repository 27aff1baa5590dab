import { type Format, elementBytes, isBlockType } from '../../model/format';
import type { ArrayFact, CopyFact, Quantity, TextureFact } from '../flow/facts';
import type { Polynomial } from '../flow/polynomial';
import type { Call } from '../syntax/ir';
import { assignedValue, extend, fix, replace, written } from './edits';
import { type Report, type Rule, type RuleInput, forCreations, formatName, quote } from './rule';

interface Slip {
  readonly call: Call;
  readonly quantity: Quantity;
  /** What CUDA calls the number. */
  readonly field: string;
  readonly wants: 'bytes' | 'elements';
  readonly format: Format;
}

const isElements = (
  quantity: Quantity | undefined,
  count: Polynomial | undefined,
): quantity is Quantity & { sizeFactor: undefined } =>
  !!quantity && !quantity.sizeFactor && quantity.amount.value !== 0 && quantity.amount.equals(count);

function report({ sources }: RuleInput, { call, quantity, field, wants, format }: Slip): Report {
  const given = quantity.argument ?? (quantity.origin && assignedValue(quantity.origin.expression));
  const isBesideCall = given?.span.shown().file === call.span.shown().file;
  const size = format.type === 'f16' ? `${elementBytes(format)}` : `sizeof(${formatName(format)})`;
  const withoutSize =
    given?.kind === 'binary' &&
    given.operator === '*' &&
    given.right.kind === 'sizeof' &&
    written(sources, given.left.span);
  const effect =
    wants === 'bytes' ? `Covers 1/${elementBytes(format)} of the data` : `Is ${elementBytes(format)} times too large`;
  return {
    severity: 'warning',
    at: isBesideCall ? given.span : call.span,
    message: `${effect}: ${field} counts ${wants}, but ${given ? quote(given) : 'it'} is in ${wants === 'bytes' ? 'elements' : 'bytes'} of ${formatName(format)}.`,
    evidence: [
      [given?.span, field],
      [call.span, 'used here'],
    ],
    fixes: [
      wants === 'bytes'
        ? fix(`Multiply by ${size}`, 'unsafe', extend(given, '*', size))
        : fix(
            'Give the number of elements',
            'unsafe',
            withoutSize ? [replace(given.span, withoutSize)] : extend(given, '/', size),
          ),
    ],
  };
}

/** Units cannot be confused where an element is one byte. */
function wideFormat(format: Format | undefined): Format | undefined {
  return format && !isBlockType(format.type) && elementBytes(format) > 1 ? format : undefined;
}

function resourceSlip({
  call,
  format: { value },
  pointer,
  sizeInBytes,
  pitch,
  size: [width],
  view,
}: TextureFact): Slip | undefined {
  const format = view ? undefined : wideFormat(value);
  if (!format) return undefined;
  const bytes = elementBytes(format);
  const slip = (quantity: Quantity, field: string, wants: Slip['wants'], at = call): Slip => ({
    call: at,
    quantity,
    field,
    wants,
    format,
  });
  const { memory } = pointer ?? {};
  const allocated = memory?.bytes;
  if (!memory?.pitch && isElements(sizeInBytes, allocated?.amount.times(1 / bytes)))
    return slip(sizeInBytes, 'sizeInBytes', 'bytes');
  const used = sizeInBytes?.amount.times(1 / bytes) ?? (memory?.pitch && width?.amount);
  if (memory && isElements(allocated, used)) return slip(allocated, "the allocation's size", 'bytes', memory.call);
  if (!pitch || !width) return undefined;
  if (
    isElements(pitch, memory?.pitch?.times(1 / bytes)) ||
    (isElements(pitch, width.sizeFactor ? undefined : width.amount) && !width.amount.equals(memory?.pitch))
  )
    return slip(pitch, 'pitchInBytes', 'bytes');
  return width.sizeFactor === bytes || width.amount.equals(pitch.amount) ? slip(width, 'width', 'elements') : undefined;
}

function arraySlip({ call, format: { value }, size: [width] }: ArrayFact): Slip | undefined {
  const format = wideFormat(value);
  return format && width?.sizeFactor === elementBytes(format)
    ? { call, quantity: width, field: "an array's width", wants: 'elements', format }
    : undefined;
}

function copySlip(input: RuleInput, { call, array, memory, unit, width, pitch }: CopyFact): Slip | undefined {
  const onMemory = (): TextureFact | undefined =>
    input.creations.flat().find(({ fact }) => fact.pointer?.memory === memory)?.fact;
  const format = wideFormat(array ? array.format.value : memory && onMemory()?.format.value);
  if (!format || (array && arraySlip(array))) return undefined;
  const bytes = elementBytes(format);
  const columns = array ? array.size[0]?.amount : memory?.bytes?.amount.times(1 / bytes);
  const rows = array?.size[1]?.amount;
  const all = array && rows?.value !== 0 ? rows && columns?.times(rows) : columns;
  if (unit === 'elements') {
    if (width?.amount.equals(columns?.times(bytes)))
      return { call, quantity: width, field: "the extent's width", wants: 'elements', format };
  } else if (isElements(width, unit === 'allBytes' ? all : columns)) {
    return {
      call,
      quantity: width,
      field: unit === 'allBytes' ? "the copy's size" : "the copy's width",
      wants: 'bytes',
      format,
    };
  }
  return isElements(pitch, columns)
    ? { call, quantity: pitch, field: "the copy's pitch", wants: 'bytes', format }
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
