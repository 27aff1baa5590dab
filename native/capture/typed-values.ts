// Reads captured bytes as the types that the source gives them, so that they can be shown and edited by name.
import { getFloat16 } from '@petamoriken/float16';
import type { Reference, Relocation, ScalarType, Value } from '../../model/launch';
import { alignUp, encodeValue, place, scalarBytes } from '../../model/value-layout';
import { wordBytes } from './references';

/** What the word at an offset refers to, if anything. `expected` is what the source has there. */
export type Resolve = (offset: number, word: number, expected: Reference) => Reference | undefined;

export function readScalar(bytes: Buffer, offset: number, type: ScalarType): number {
  if (type === 'f32') return bytes.readFloatLE(offset);
  if (type === 'f64') return bytes.readDoubleLE(offset);
  if (type === 'f16') return getFloat16(new DataView(bytes.buffer, bytes.byteOffset), offset, true);
  if (type === 'u64') return Number(bytes.readBigUInt64LE(offset));
  if (type === 's64') return Number(bytes.readBigInt64LE(offset));
  return bytes[type.startsWith('u') ? 'readUIntLE' : 'readIntLE'](offset, scalarBytes(type));
}

/** A value of the template's shape that encodes to these bytes, padding apart. What cannot be typed stays bytes. */
export function typedValue(
  template: Value | undefined,
  bytes: Buffer,
  relocations: readonly Relocation[],
  resolve: Resolve,
): Value {
  const pointers = new Map(relocations.map(({ offset, target }) => [offset, target]));
  const untyped = (start: number, size: number, align?: number): Value => {
    const inside = [];
    for (let offset = alignUp(start, wordBytes); offset + wordBytes <= start + size; offset += wordBytes) {
      const target = pointers.get(offset);
      if (target) inside.push({ offset: offset - start, target });
    }
    return { kind: 'bytes', bytes: Uint8Array.from(bytes.subarray(start, start + size)), relocations: inside, align };
  };

  const read = (shape: Value, start: number): Value => {
    const { size, align, members = [] } = place(shape);
    const raw = (): Value => untyped(start, size, align);
    const member = (index: number): Value => read(members[index]!.value, start + members[index]!.offset);
    // A number cannot hold every 64-bit integer, nor a NaN's payload.
    const ifExact = (value: Value): Value =>
      !pointers.has(start) && bytes.subarray(start, start + size).equals(encodeValue(value).bytes) ? value : raw();
    switch (shape.kind) {
      case 'struct':
        return { ...shape, fields: shape.fields.map(({ name }, index) => ({ name, value: member(index) })) };
      case 'array':
        return { ...shape, items: shape.items.map((_, index) => member(index)) };
      case 'scalar':
        return ifExact({ ...shape, value: readScalar(bytes, start, shape.type) });
      case 'vector': {
        const values = shape.values.map((_, lane) =>
          readScalar(bytes, start + lane * scalarBytes(shape.type), shape.type),
        );
        return ifExact({ ...shape, values });
      }
      case 'bytes':
        return raw();
      default: {
        const word = readScalar(bytes, start, 'u64');
        return resolve(start, word, shape) ?? ifExact({ kind: 'scalar', type: 'u64', value: word });
      }
    }
  };
  return template && place(template).size === bytes.length ? read(template, 0) : untyped(0, bytes.length);
}
