// The parts of a struct that take up room, in their order.
import type { NamedValue, Value } from '../../../model/launch';
import { encodeValue } from '../../../model/value-layout';
import type { RecordType } from '../../flow/types';
import type { Variable } from '../../syntax/ir';

export interface FieldValue extends NamedValue {
  readonly declaration?: Variable;
}

function bitWidthOf(field: Variable | undefined): number | undefined {
  const width = field && new RegExp(`\\b${field.name.id}\\s*:\\s*(\\d+)`).exec(field.span.text())?.[1];
  return width ? Number(width) : undefined;
}

/** Bit-fields that share a word become one field, under the name of the first. */
function packBitFields(fields: readonly FieldValue[]): NamedValue[] {
  const packed: NamedValue[] = [];
  let used = Infinity;
  for (const { name, value, declaration } of fields) {
    const [width, last] = [bitWidthOf(declaration), packed.at(-1)];
    if (width === undefined || value.kind !== 'scalar') {
      packed.push({ name, value });
      used = Infinity;
      continue;
    }
    const bits = Number(BigInt.asUintN(width, BigInt(value.value)));
    if (last?.value.kind === 'scalar' && used + width <= 8 * bytesOf(last)) {
      packed[packed.length - 1] = { ...last, value: { ...last.value, value: last.value.value + bits * 2 ** used } };
      used += width;
    } else {
      packed.push({ name, value: { ...value, value: bits } });
      used = width;
    }
  }
  return packed;
}

function bytesOf({ value }: NamedValue): number {
  return encodeValue(value).bytes.length;
}

/** A union is given as its largest member. */
export function recordValue({ declaration }: RecordType, fields: readonly FieldValue[]): Value {
  const head = declaration?.span.text().split('{')[0] ?? '';
  const align = Number(/(?:__align__|alignas|aligned)\s*\(\s*(\d+)/.exec(head)?.[1] ?? 1);
  const packed = packBitFields(fields);
  const largest = (): NamedValue[] => packed.sort((a, b) => bytesOf(b) - bytesOf(a)).slice(0, 1);
  return { kind: 'struct', fields: declaration?.isUnion ? largest() : packed, align };
}
