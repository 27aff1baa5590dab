// Everything that an executor needs to run a kernel once, as plain data. GPU and CPU take the same.
import type { PatternName } from './data/patterns';
import { plainTypes } from './format';
import type { TextureDescription } from './texture';

/** `file` is an absolute path; lines and columns start at 1. */
export interface SourcePosition {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** One call of a fetch function in the user's source. Its index in `DeviceSource.sites` is its number. */
export interface FetchSite extends SourcePosition {
  /** A key of `fetchFunctions`. */
  readonly fetch: string;
  /** The call as the user wrote it. */
  readonly text: string;
}

/** Device code alone, cut out of a project. */
export interface DeviceSource {
  /** C++, with a `lineMarker` before each piece and a `siteMarker` before each fetch. */
  readonly text: string;
  readonly sites: readonly FetchSite[];
  /** A C++ expression that names one kernel: `blur`, `filters::blur<float, 3>`. */
  readonly kernel: string;
  readonly includePaths: readonly string[];
  /** `NAME` or `NAME=value`. */
  readonly defines: readonly string[];
  /** Whether it needs C++20. Other code is built as C++17, which accepts more of what old projects write. */
  readonly isCpp20?: boolean;
  /** nvcc's `--use_fast_math`. */
  readonly fastMath?: boolean;
  /** Headers that the project includes and that were not found, which may be why the code does not compile. */
  readonly missingHeaders?: readonly string[];
}

/** A whole line that makes the compiler report the next line as `line` of `file`. */
export function lineMarker(file: string, line: number): string {
  return `#line ${line} ${JSON.stringify(file)}\n`;
}

/** Stands right before the function's name, in place of any `::`, in code or in a macro. Unmarked fetches are not traced. */
export function siteMarker(site: number): string {
  return `TEXELSCOPE_SITE(${site}) `;
}

/** A `bool` is a `u8`, and an enumeration an `s32` unless it names another type. */
export const scalarTypes = [...plainTypes, 'u64', 's64', 'f64'] as const;
export type ScalarType = (typeof scalarTypes)[number];

/** A value that stands for something on the device. `name` is that of a buffer or a texture of the launch. */
export type Reference =
  | { readonly kind: 'pointer'; readonly name: string; readonly offset?: number }
  | { readonly kind: 'texture'; readonly name: string }
  | { readonly kind: 'surface'; readonly name: string };

/** Eight bytes at `offset` that are replaced by an address or a handle before the launch. */
export interface Relocation {
  readonly offset: number;
  readonly target: Reference;
}

export interface NamedValue {
  readonly name: string;
  readonly value: Value;
}

/** Laid out by C's rules (see value-layout.ts). A null pointer is the `u64` scalar 0. */
export type Value =
  | Reference
  | { readonly kind: 'scalar'; readonly type: ScalarType; readonly value: number }
  /** `float4`, `uchar3` and their kin, aligned as CUDA aligns them. */
  | { readonly kind: 'vector'; readonly type: ScalarType; readonly values: readonly number[] }
  /** A base class is a first field. `align` is what `__align__` asks for. */
  | { readonly kind: 'struct'; readonly fields: readonly NamedValue[]; readonly align?: number }
  | { readonly kind: 'array'; readonly items: readonly Value[] }
  /** As a capture found them, or a member of which only the size is known. */
  | {
      readonly kind: 'bytes';
      readonly bytes: Uint8Array;
      readonly relocations: readonly Relocation[];
      readonly align?: number;
    };

/** Where texels or elements come from. Raw data is tightly packed, one mip level after another. */
export type DataSource =
  | { readonly kind: 'pattern'; readonly pattern: PatternName }
  /** An image, DDS, NPY or raw file, by absolute path. */
  | { readonly kind: 'file'; readonly path: string }
  /** A stretch of a file, read raw by the runner itself, which spares large data the trip between processes. */
  | { readonly kind: 'slice'; readonly path: string; readonly offset: number; readonly length: number }
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  /** A table, or an array of structs, handles or pointers. Whatever it leaves over is zero. */
  | { readonly kind: 'value'; readonly value: Value };

/** Global memory. It holds `channels * size[0] * size[1] * size[2]` scalars and is shown as an image of that size. */
export interface LaunchBuffer {
  readonly name: string;
  readonly type: ScalarType;
  readonly channels: number;
  readonly size: readonly [number, number, number];
  readonly data: DataSource;
  readonly relocations?: readonly Relocation[];
}

/** A texture, a surface, or both on one array, as the references to it decide. */
export interface LaunchTexture extends TextureDescription {
  readonly name: string;
  /** Numbers that stand for it in captured bytes, where handles cannot be told from integers. Marked fetches translate them. */
  readonly handles?: { readonly texture?: number; readonly surface?: number };
  /** A `linear` or `pitch2D` texture may lie in a buffer. The pitch is in bytes. */
  readonly data:
    DataSource | { readonly kind: 'buffer'; readonly name: string; readonly offset: number; readonly pitch: number };
}

export type Dimensions = readonly [number, number, number];

const originKinds = ['inferred', 'default', 'user', 'captured'] as const;

export interface Origin {
  readonly kind: (typeof originKinds)[number];
  /** The host code that it was inferred from. */
  readonly at?: SourcePosition;
}

export interface Launch {
  readonly grid: Dimensions;
  readonly block: Dimensions;
  /** Dynamic shared memory. */
  readonly sharedBytes: number;
  /** One for each of the kernel's parameters, in order. */
  readonly arguments: readonly NamedValue[];
  /** `__constant__` and `__device__` variables that the device source declares, by qualified name. Others keep their initial values. */
  readonly symbols: readonly NamedValue[];
  readonly buffers: readonly LaunchBuffer[];
  readonly textures: readonly LaunchTexture[];
  /** By dotted path, with names for indices: `grid`, `arguments.width`, `textures.image.sampler.filter`. */
  readonly origins: Readonly<Record<string, Origin>>;
}

/** The origin of a path, or else of the nearest path above it. */
export function originOf({ origins }: Pick<Launch, 'origins'>, path: string): Origin {
  for (const parts = path.split('.'); parts.length > 0; parts.pop()) {
    const key = parts.join('.');
    if (Object.hasOwn(origins, key)) return origins[key]!;
  }
  return { kind: 'default' };
}

export function volumeOf([x, y, z]: Dimensions): number {
  return x * y * z;
}
