import { Float16Array } from '@petamoriken/float16';
import { scalarArray } from '../../model/data/scalars';
import type { ScalarType } from '../../model/launch';
import { placeOf } from '../../model/numbers';
import type { TileValues } from '../../model/trace';

/** Bytes read as scalars, in place where JavaScript has a view for them. */
export function numbersOf(type: ScalarType, bytes: Uint8Array): TileValues {
  if (type === 'f16') return Float32Array.from(new Float16Array(...placeOf(bytes, 2)));
  const array = scalarArray(type, bytes);
  return array instanceof BigInt64Array || array instanceof BigUint64Array
    ? Float64Array.from<bigint>(array, Number)
    : array;
}
