// The structs of fetch.h and recorder.h, as TypeScript fills and reads them.
import koffi, { type TypeObject } from 'koffi/indirect';
import { type FetchFunction, fetchFunctions, isSurfaceAccess } from '../../model/fetch-functions';
import type { FetchArguments } from '../../model/unit/fetch-arguments';

export function fields(type: string | TypeObject, names: string): Record<string, string | TypeObject> {
  return Object.fromEntries(names.split(' ').map((name) => [name, type]));
}

export const slotStruct = koffi.struct({
  ...fields('uint64', 'handle object reads fits'),
  size: 'int [3]',
  ...fields('int', 'levels isSurface isVolume elementBytes'),
  address: 'int [3]',
  ...fields('int', 'linear normalized mipLinear mipBias minLevel maxLevel'),
});

export const tracerStruct = koffi.struct({
  ...fields('uint64', 'slots counters ends log logged skip watched writer'),
  ...fields('int', 'slotCount shards tiers capacity'),
  filter: koffi.struct({
    ...fields('uint64', 'firstThread lastThread'),
    ...fields('int', 'site firstSlot lastSlot level z left top right bottom borderCounts outOfRangeOnly'),
  }),
});

/** Members that `values` leaves out are zero. */
export function encodeStructs(type: TypeObject, values: readonly object[]): Uint8Array {
  const bytes = new Uint8Array(new ArrayBuffer(type.size * values.length));
  values.forEach((value, i) => koffi.encode(bytes, i * type.size, type, value));
  return bytes;
}

/** A function's number on the device is its place here. */
export const numberedFunctions: readonly FetchFunction[] = [...fetchFunctions.values()];

/** Where the members of an `Entry` lie, in 32-bit words. A struct decoder would be too slow for millions. */
const word = { site: 2, function: 3, slot: 4, valueType: 5, at: 6, layer: 9, level: 10, option: 11, dP: 12, value: 18 };
const entryWords = 22;
export const entryBytes = entryWords * 4;

/** A cursor over an array of entries: a 64-bit tag, then a `Fetch`. */
export class Entries {
  readonly length: number;
  private readonly integers: Int32Array;
  private readonly floats: Float32Array;
  private start = 0;

  constructor(readonly bytes: Uint8Array) {
    this.length = bytes.length / entryBytes;
    this.integers = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    this.floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }

  moveTo(index: number): this {
    this.start = index * entryWords;
    return this;
  }

  /** In a log, the thread's number; in the CPU's requests, the object to read. */
  get tag(): number {
    return (this.integers[this.start]! >>> 0) + this.integers[this.start + 1]! * 2 ** 32;
  }

  get site(): number {
    return this.integers[this.start + word.site]!;
  }

  get function(): FetchFunction {
    return numberedFunctions[this.integers[this.start + word.function]! & 0xff]!;
  }

  get slot(): number {
    return this.integers[this.start + word.slot]!;
  }

  get laneKind(): 'u' | 's' | 'f' {
    return (['u', 's', 'f'] as const)[this.integers[this.start + word.valueType]! & 0xff]!;
  }

  get laneBytes(): number {
    return (this.integers[this.start + word.valueType]! >> 8) & 0xff;
  }

  get valueBytes(): number {
    return this.integers[this.start + word.valueType]! >> 16;
  }

  /** The value's bytes, in place. */
  get value(): Uint8Array {
    const offset = (this.start + word.value) * 4;
    return this.bytes.subarray(offset, offset + this.valueBytes);
  }

  /** Puts the texture unit's four registers in the value's place. */
  setRegisters(registers: ArrayLike<number>): void {
    for (let i = 0; i < 4; i++) this.integers[this.start + word.value + i] = registers[i]!;
  }

  /** On a surface access, `component` is the boundary mode. */
  readArguments(into: FetchArguments): FetchArguments {
    const { start, integers, floats, function: fetch } = this;
    const coordinates = takesIntegers(fetch) ? integers : floats;
    into.x = coordinates[start + word.at]!;
    into.y = coordinates[start + word.at + 1]!;
    into.z = coordinates[start + word.at + 2]!;
    into.layer = integers[start + word.layer]!;
    into.level = floats[start + word.level]!;
    into.component = integers[start + word.option]!;
    for (let i = 0; fetch.variant === 'grad' && i < 3; i++) {
      into.dPdx[i] = floats[start + word.dP + i]!;
      into.dPdy[i] = floats[start + word.dP + 3 + i]!;
    }
    return into;
  }
}

export function takesIntegers(fetch: FetchFunction): boolean {
  return fetch.variant === 'index' || isSurfaceAccess(fetch);
}
