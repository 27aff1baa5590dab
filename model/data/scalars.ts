import type { ScalarType } from '../launch';
import { clamp, laneDecoder, laneEncoder, placeOf } from '../numbers';
import { scalarBytes } from '../value-layout';

const arrays = {
  u8: Uint8Array,
  s8: Int8Array,
  u16: Uint16Array,
  s16: Int16Array,
  u32: Uint32Array,
  s32: Int32Array,
  u64: BigUint64Array,
  s64: BigInt64Array,
  f16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

type ScalarArray = InstanceType<(typeof arrays)[ScalarType]>;

/** Halves are given as their bits. */
export function scalarArray(type: ScalarType, bytes: Uint8Array): ScalarArray {
  return new arrays[type](...placeOf(bytes, scalarBytes(type)));
}

const fromHalf = laneDecoder('f16');
const toHalf = laneEncoder('f16');

export function isInteger(type: ScalarType): boolean {
  return !type.startsWith('f');
}

export function integerRange(type: ScalarType): readonly [number, number] {
  const count = 2 ** (8 * scalarBytes(type));
  return type.startsWith('s') ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/** Bytes seen as scalars of one type, read and written in runs. */
export class Scalars {
  private readonly array: ScalarArray;

  /** Bytes that are misaligned for the type are copied, so those can only be read. */
  constructor(
    private readonly type: ScalarType,
    bytes: Uint8Array,
  ) {
    this.array = scalarArray(type, bytes);
  }

  read(first: number, values: Float64Array): void {
    for (let at = 0; at < values.length; at++) {
      const stored = Number(this.array[first + at]);
      values[at] = this.type === 'f16' ? fromHalf(stored) : stored;
    }
  }

  /** Stores the nearest values that the type can hold. */
  write(first: number, values: Float64Array): void {
    const { array, type } = this;
    const [lowest, highest] = integerRange(type);
    if (array instanceof BigInt64Array || array instanceof BigUint64Array) {
      values.forEach((value, at) => (array[first + at] = BigInt(clamp(Math.round(value), lowest, highest) || 0)));
    } else if (type === 'f16') {
      for (let at = 0; at < values.length; at++) array[first + at] = toHalf(values[at]!);
    } else if (isInteger(type)) {
      for (let at = 0; at < values.length; at++)
        array[first + at] = clamp(Math.floor(values[at]! + 0.5), lowest, highest);
    } else {
      array.set(values, first);
    }
  }
}
