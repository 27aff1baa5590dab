import { Float16Array } from '@petamoriken/float16';
import type { ScalarType } from '../../model/launch';
import type { TileValues } from '../../model/trace';
import { scalarBytes } from '../../model/value-layout';

const views = {
  u8: Uint8Array,
  s8: Int8Array,
  u16: Uint16Array,
  s16: Int16Array,
  u32: Uint32Array,
  s32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
};

/** Bytes read as scalars, in place where JavaScript has a view for them. */
export function numbersOf(type: ScalarType, bytes: Uint8Array): TileValues {
  const aligned = bytes.byteOffset % scalarBytes(type) === 0 ? bytes : new Uint8Array(bytes);
  const place = [aligned.buffer as ArrayBuffer, aligned.byteOffset, bytes.length / scalarBytes(type)] as const;
  if (type === 'f16') return Float32Array.from(new Float16Array(...place));
  if (type === 'u64') return Float64Array.from(new BigUint64Array(...place), Number);
  if (type === 's64') return Float64Array.from(new BigInt64Array(...place), Number);
  return new views[type](...place);
}
