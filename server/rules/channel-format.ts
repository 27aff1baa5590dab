import { type Format, bitsOf, elementBytes, isBlockType, kindOf } from '../../model/format';
import { type CopyFact, type FormatFact, type PointerFact } from '../flow/facts';
import { type ResolvedType, channelsOf, sizeOf } from '../flow/types';
import type { Span } from '../syntax/ir';
import { fix, replace } from './edits';
import { type Report, type Rule, type RuleInput, forCreations, formatName, genericTypeOf, quote, setAt } from './rule';

function refused(at: Span, format: FormatFact): Report | undefined {
  return (
    format.refusal && {
      severity: 'error',
      at,
      message: `CUDA refuses this format: ${format.refusal.reason}.`,
      evidence: [[format.madeBy?.span ?? setAt(format), 'the format']],
    }
  );
}

/** Bytes may hold anything, and integers may pack or split other data: a double as int2, RGBA as one word. */
function misreads({ type, channels }: Format, element: ResolvedType): boolean {
  const data = channelsOf(element);
  if (!data || isBlockType(type) || (data.element.bytes === 1 && data.count === 1)) return false;
  const [kind, bytes] = [kindOf(type), bitsOf(type) / 8];
  const { numeric } = data.element;
  if (data.count === 3 && channels > 1) return true;
  if (kind === 'float') return bytes !== data.element.bytes || (numeric !== 'float' && type !== 'f16');
  if (bytes === data.element.bytes) return bytes < 4 && numeric !== 'float' && numeric !== kind;
  return bytes * channels < data.element.bytes || (numeric === 'float' && data.element.bytes === 4);
}

function misread(input: RuleInput, at: Span, fact: FormatFact, format: Format, element: ResolvedType): Report {
  const { madeBy } = fact;
  const data = channelsOf(element)!;
  const isTexel = data.count !== 3 && data.element.bytes <= 4 && !genericTypeOf(madeBy);
  return {
    severity: 'warning',
    at,
    message: `Reads the data as something that it is not: the format is ${formatName(format)}${input.cite(madeBy?.span ?? setAt(fact))}, but the memory holds ${quote(element.name)}.`,
    evidence: [[madeBy?.span ?? setAt(fact), 'the format']],
    fixes: () => [
      isTexel
        ? fix(`Describe the data as ${element.name}`, 'unsafe', [
            replace(madeBy?.span, `cudaCreateChannelDesc<${element.name}>()`),
          ])
        : undefined,
    ],
  };
}

/** Whether a copy gives each texel of the array one element of another size. */
function fillsOneForOne({ array, width, unit, element }: CopyFact, format: Format): boolean {
  const bytes = element && sizeOf(element);
  const columns = array?.size[0]?.amount;
  return (
    !!bytes &&
    bytes !== elementBytes(format) &&
    width?.sizeFactor === bytes &&
    unit === 'rowBytes' &&
    width.amount.equals(columns?.times(bytes))
  );
}

/** What memory holds: its pointer's type or, where that is `void`, the one type that is copied into it. */
function contentOf({ copies }: RuleInput, { element, memory }: PointerFact): ResolvedType | undefined {
  if (element.name !== 'void' || !memory) return element;
  const [only, ...others] = new Set(copies.filter((copy) => copy.memory === memory).map((copy) => copy.element));
  return others.length === 0 ? only : undefined;
}

export const channelFormat: Rule = {
  id: 'channel-format',
  *check(input) {
    for (const { call, format } of input.arrays) yield* [refused(call.span, format) ?? []].flat();
    yield* forCreations(input, ({ site, format, array, pointer }) => {
      if (array) return undefined;
      const element = pointer && contentOf(input, pointer);
      return (
        refused(site, format) ??
        (format.value &&
          element &&
          misreads(format.value, element) &&
          misread(input, site, format, format.value, element))
      );
    });
    for (const copy of input.copies) {
      const { array, element, call } = copy;
      const format = array?.format.value;
      // The integers under a block-compressed view are only storage.
      if (!array || !format || !element || (format.type === 'u32' && format.channels > 1)) continue;
      const isWider =
        fillsOneForOne(copy, format) && (sizeOf(element)! > elementBytes(format) || element.kind === 'vector');
      if (misreads(format, element) || isWider) yield misread(input, call.span, array.format, format, element);
    }
  },
};
