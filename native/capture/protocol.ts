// What the injected library says and what it can be asked: one line of JSON for each event and answer.
import type { Dimensions } from '../../model/launch';

/** A module's path and an address in it, innermost call first. */
export type Stack = readonly (readonly [string, number])[];

/** The driver's `CUarray_format`, or the runtime's `cudaChannelFormatDesc`. */
export type RawFormat =
  { readonly code: number; readonly channels: number } | { readonly kind: number; readonly bits: readonly number[] };

export interface RawArray {
  readonly array: number;
  /** 0 on unused axes. */
  readonly extent: Dimensions;
  readonly format: RawFormat;
  readonly flags: number;
}

/** Every member of the descriptor's union; `type` says which of them mean anything. */
export interface RawResource {
  readonly type: number;
  readonly levels: readonly RawArray[];
  readonly pointer: number;
  readonly format: RawFormat;
  readonly bytes: number;
  readonly width: number;
  readonly height: number;
  readonly pitch: number;
}

/** Floats are given as their bits. */
export interface RawSampler {
  readonly address: readonly [number, number, number];
  readonly filter: number;
  readonly border: readonly [number, number, number, number];
  readonly maxAnisotropy: number;
  readonly mipFilter: number;
  readonly mipBias: number;
  readonly minLevel: number;
  readonly maxLevel: number;
  /** The driver's flags, or the runtime's members that are 0 or 1. */
  readonly switches:
    | { readonly flags: number }
    | Readonly<
        Record<'readMode' | 'sRGB' | 'normalizedCoords' | 'disableTrilinearOptimization' | 'seamlessCubemap', number>
      >;
}

export interface RawView {
  readonly format: number;
  readonly size: Dimensions;
  /** The first and the last. */
  readonly levels: readonly [number, number];
  readonly layers: readonly [number, number];
}

export interface Descriptors {
  readonly resource: RawResource;
  readonly sampler: RawSampler | null;
  readonly view: RawView | null;
}

export interface ObjectLife {
  readonly surface: boolean;
  readonly handle: number;
  readonly state: 'usable' | 'destroyed' | 'freed';
  readonly createdAt: Stack;
  readonly endedAt: Stack;
}

export interface FoundObject {
  readonly life: ObjectLife;
  /** Null unless it is usable. */
  readonly descriptors: Descriptors | null;
}

export interface RawLaunch {
  /** Counts this process's kernels in the order that they were first launched. */
  readonly kernel: number;
  readonly symbol: string;
  readonly signature: string;
  readonly grid: Dimensions;
  readonly block: Dimensions;
  readonly sharedBytes: number;
  /** In hexadecimal. */
  readonly arguments: readonly string[];
}

export interface Device {
  readonly name: string;
  /** By `CUdevice_attribute`. */
  readonly attributes: readonly number[];
}

export type RefusedCall = {
  readonly function: string;
  readonly status: number;
  readonly device: Device;
  readonly at: Stack;
} & (
  | {
      readonly kind: 'texture';
      readonly given: Omit<Descriptors, 'resource'> & { readonly resource: RawResource | null };
    }
  | { readonly kind: 'array'; readonly given: RawArray }
  | { readonly kind: 'level'; readonly given: { readonly level: number; readonly levels: readonly RawArray[] } }
);

export interface Leak {
  readonly surface: boolean;
  readonly count: number;
  readonly at: Stack;
}

interface Events {
  /** Why CUPTI cannot be used, if it cannot. */
  start: string | null;
  /** The path of a copy of its machine code. */
  module: string;
  /** A kernel's first launch. */
  kernel: RawLaunch;
  /** `recording`: some stream is being recorded into a graph. */
  before: { readonly launch: RawLaunch; readonly recording: boolean };
  /** The error with which the driver refused the launch, if it did. */
  after: string | null;
  /** The arguments hold the number of an object that cannot be used. */
  suspect: { readonly launch: RawLaunch; readonly at: Stack };
  refused: RefusedCall;
  destroyedAgain: { readonly life: ObjectLife; readonly at: Stack };
  trouble: string;
  exit: {
    /** For each kernel: how often it was launched, and how often recorded into a graph. */
    readonly counts: readonly (readonly [number, number])[];
    readonly graphLaunches: number;
    readonly leaks: readonly Leak[];
  };
}

export type ProgramEvent = { [Name in keyof Events]: { event: Name; details: Events[Name] } }[keyof Events];

export interface Requests {
  /** Report refused calls, and remember where objects were made. */
  check(): null;
  /** Report launches of this kernel that are given the number of an unusable object. */
  guard(): null;
  /** Count this kernel's launches with those of others so marked, and stop at this one. */
  count(launch: number): null;
  device(): Device;
  synchronize(): null;
  objects(handles: readonly number[]): FoundObject[];
  /** The base and size of each allocation that one of the addresses lies in. */
  allocations(addresses: readonly number[]): [number, number][];
  variable(symbol: string): { name: string; address: number; size: number } | null;
  copy(address: number, bytes: number, position: number, path: string): null;
  copyArray(
    array: number,
    origin: readonly [row: number, slice: number],
    box: readonly [rowBytes: number, rows: number, slices: number],
    position: number,
    path: string,
  ): null;
}

/** A process that waits at an event. */
export interface StoppedProgram {
  ask<Verb extends keyof Requests>(
    verb: Verb,
    ...values: Parameters<Requests[Verb]>
  ): Promise<ReturnType<Requests[Verb]>>;
}
