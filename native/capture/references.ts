// A launch's bytes have no types. These are the words in them that might be handles or pointers.
import type { RawLaunch } from './protocol';
import { numericType, parseSignature, pointeeOf } from './signature';

export const wordBytes = 8;

/** A context numbers its objects from 1, and can hold about a million. */
const handleLimit = 2 ** 24;
/** Addresses take 33 to 48 bits, so their upper half lies under this. */
const addressHighLimit = 2 ** 16;

export interface Word {
  readonly offset: number;
  readonly value: number;
}

export function candidatesIn(bytes: Uint8Array): { handles: Word[]; addresses: Word[] } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const handles: Word[] = [];
  const addresses: Word[] = [];
  for (let offset = 0; offset + wordBytes <= bytes.length; offset += wordBytes) {
    const low = view.getUint32(offset, true);
    const high = view.getUint32(offset + 4, true);
    if (high === 0 && low > 0 && low < handleLimit) handles.push({ offset, value: low });
    else if (high > 0 && high < addressHighLimit) addresses.push({ offset, value: high * 2 ** 32 + low });
  }
  return { handles, addresses };
}

export function distinctValues(words: readonly Word[]): number[] {
  return [...new Set(words.map(({ value }) => value))].sort((a, b) => a - b);
}

export interface Argument {
  readonly bytes: Buffer;
  /** Undefined for an `extern "C"` kernel. */
  readonly type: string | undefined;
  readonly handles: readonly Word[];
  readonly addresses: readonly Word[];
  /** Whether it is known to point at plain numbers. Bytes may be anything. */
  readonly pointsAtNumbers: boolean;
}

/** The kernel's mangled name rules out what it can: a `size_t` of 1 is no handle. */
export function argumentsOf(launch: RawLaunch): Argument[] {
  const { parameters } = parseSignature(launch.signature);
  return launch.arguments.map((digits, index) => {
    const bytes = Buffer.from(digits, 'hex');
    const type = parameters.length === launch.arguments.length ? parameters[index] : undefined;
    const pointee = pointeeOf(type);
    const { handles, addresses } = candidatesIn(bytes);
    const number = numericType(type);
    return {
      bytes,
      type,
      handles: number || pointee ? [] : handles,
      addresses: number && number.type !== 'u64' ? [] : addresses,
      pointsAtNumbers: numericType(pointee) !== undefined && !pointee?.endsWith('char'),
    };
  });
}
