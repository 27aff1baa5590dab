// What passes between the runner process and its client.
import type { DeviceSource, Dimensions, Launch } from '../model/launch';
import type {
  Backend,
  CompilerMessage,
  Difference,
  FetchFilter,
  FetchPage,
  ImageName,
  Plane,
  PlaneStatistics,
  SamplePoints,
  SiteAccuracy,
  ThreadId,
  Tile,
  TileRequest,
} from '../model/trace';

export interface RunnerSettings {
  /** A CUDA toolkit's folder, searched before the usual places. */
  readonly cudaPath?: string;
  /** The host's C++ compiler. */
  readonly compiler?: string;
  /** Which GPU, counting from 0. */
  readonly device?: number;
  /** How long a kernel may run without getting anywhere. */
  readonly timeoutSeconds?: number;
}

export interface RunRequest {
  readonly source: DeviceSource;
  readonly launch: Launch;
  readonly backend: Backend | 'auto';
}

/** A launch's data alone: nothing is compiled or run, and only its images can be asked about. */
export type LoadRequest = Pick<RunRequest, 'launch'>;

/** What can be asked about a run. */
export interface Questions {
  tile(request: TileRequest): Tile;
  statistics(plane: Plane): PlaneStatistics;
  /** Tightly packed, all mip levels in a row. */
  bytes(image: ImageName, offset?: number, length?: number): Uint8Array;
  /** Footprints are most of a page's size; it has them unless told otherwise. */
  fetches(filter: FetchFilter, offset: number, limit: number, withFootprints?: boolean): FetchPage;
  points(filter: FetchFilter, limit: number): SamplePoints;
  /** In the order of the sites. */
  accuracy(): SiteAccuracy[];
  /** A thread that wrote this element of a buffer or texel of a surface; undefined if none did. */
  writer(image: ImageName, position: Dimensions): ThreadId | undefined;
  /** Runs the kernel without instrumentation, and names the outputs that then differ. */
  differencesFromPlain(): ImageName[];
  /** A PNG of the plane, with `range` mapped to black and white; an NPY of its whole mip level. */
  exportImage(plane: Plane, format: 'png' | 'npy', path: string, range?: readonly [number, number]): void;
  /** Writes every fetch that passes as CSV, and returns their number. */
  exportFetches(filter: FetchFilter, path: string): number;
}

/** What can be asked about a run against an earlier one. */
export interface Comparisons {
  difference(image: ImageName): Difference;
  /** The later run's values less the earlier's. */
  differenceTile(request: TileRequest): Tile;
}

/** What was found of each tool, in words. */
export interface Survey extends Record<'driver' | 'gpus' | 'nvrtc' | 'nvcc' | 'hostCompiler', readonly string[]> {
  /** Why an executor cannot be used, and what to install. */
  readonly obstacles: Partial<Record<Backend, string>>;
}

export type Request =
  | { readonly kind: 'survey' }
  | {
      readonly kind: 'run';
      readonly run: number;
      readonly request: RunRequest | LoadRequest;
      readonly keep: readonly number[];
    }
  | { readonly kind: 'ask'; readonly run: number; readonly question: keyof Questions; readonly args: unknown[] }
  | {
      readonly kind: 'compare';
      readonly run: number;
      readonly earlier: number;
      readonly question: keyof Comparisons;
      readonly args: unknown[];
    };

export type FailureKind =
  /** Neither a GPU nor a compiler, or not the one that was asked for. */
  | 'unavailable'
  | 'compile'
  /** The CPU executor cannot run a construct. */
  | 'unsupported'
  /** CUDA would not accept the launch or a texture, or its data cannot be read. */
  | 'refused'
  | 'outOfMemory'
  | 'fault'
  | 'timeout'
  | 'killed'
  | 'cancelled'
  | 'internal';

export class RunFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly messages: readonly CompilerMessage[] = [],
  ) {
    super(message);
  }
}

export type Reply =
  | { readonly kind: 'answer'; readonly value: unknown }
  /** The user's code has started, or has got further: `done` runs from 0 to 1. */
  | { readonly kind: 'executing'; readonly backend: Backend; readonly done: number }
  | { readonly kind: 'executed' }
  /** The runner no longer holds this run. */
  | { readonly kind: 'dropped'; readonly run: number }
  | {
      readonly kind: 'failure';
      readonly failure: FailureKind;
      readonly message: string;
      readonly messages: readonly CompilerMessage[];
    };
