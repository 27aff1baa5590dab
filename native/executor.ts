// The little that differs between running on a GPU and on the CPU. Everything above it is shared.
import type { DeviceSource, Launch } from '../model/launch';
import type { Texture } from '../model/texture';
import type { Backend } from '../model/trace';

export interface Freeable {
  free(): void;
}

/** Memory that a kernel can address. It starts as zeros. */
export interface Memory extends Freeable {
  readonly address: bigint;
  readonly size: number;
  write(bytes: Uint8Array, offset?: number): void;
  read(offset: number, length: number): Uint8Array;
  /** Changes when the contents of a stretch do, and is 0 for zeros. Both ends are rounded up to 8 bytes. */
  fingerprint(offset: number, length: number): bigint;
}

/** The address and the number of the 8-byte words that a fingerprint covers. */
export function wordsOf(address: bigint, offset: number, length: number): [bigint, number] {
  const first = Math.ceil(offset / 8);
  return [address + BigInt(first * 8), Math.ceil((offset + length) / 8) - first];
}

export interface Handle extends Freeable {
  readonly object: bigint;
}

/** Texels where the executor can sample them. */
export interface Storage extends Freeable {
  /** `texture` differs from the stored one in its sampler at most. */
  texture(texture: Texture): Handle;
  surface(): Handle;
  /** The first level, with what was written to it as a surface. */
  read(): Uint8Array;
}

/** Linear memory that already holds a texture's texels. */
export interface Placement {
  readonly address: bigint;
  readonly pitch: number;
}

export interface Invocation extends Pick<Launch, 'grid' | 'block' | 'sharedBytes'> {
  readonly arguments: readonly { readonly name: string; readonly bytes: Uint8Array }[];
  /** In the order in which they were named to `compile`. */
  readonly symbols: readonly { readonly name: string; readonly bytes: Uint8Array }[];
  /** A `Tracer` struct. */
  readonly tracer: Uint8Array;
  /** The first and last block whose fetches matter. An executor may skip the others. */
  readonly blocks?: readonly [number, number];
  /** Whether the tracer watches an address. */
  readonly watches?: boolean;
  /** Called as the kernel starts, and again whenever it has got further. */
  onProgress(done: number): void;
}

export interface Program extends Freeable {
  readonly compiler: string;
  /** Every launch starts from the initial values of the program's variables. */
  launch(invocation: Invocation): void;
}

export interface Executor {
  readonly backend: Backend;
  readonly device: string;
  /** How many copies of a counter keep threads from queuing for it; a power of two. */
  readonly shards: number;
  compile(source: DeviceSource, symbols: readonly string[], traced: boolean): Program;
  allocate(size: number): Memory;
  /** For the trace: out of reach of a kernel that overruns its buffers. */
  allocateApart(size: number): Memory;
  store(texture: Texture, isSurface: boolean, placement?: Placement): Storage;
}

/** Frees what it was given, last first. */
export class Scope implements Freeable {
  private readonly owned: Freeable[] = [];

  /** Hands `make` a scope, which is freed if `make` fails. */
  static guard<Made>(make: (scope: Scope) => Made): Made {
    const scope = new Scope();
    try {
      return make(scope);
    } catch (error) {
      scope.free();
      throw error;
    }
  }

  /** Hands `work` a scope, which is freed afterwards. */
  static during<Result>(work: (scope: Scope) => Result): Result {
    const scope = new Scope();
    try {
      return work(scope);
    } finally {
      scope.free();
    }
  }

  own<Owned extends Freeable>(owned: Owned): Owned {
    this.owned.push(owned);
    return owned;
  }

  free(): void {
    for (const owned of this.owned.splice(0).reverse()) owned.free();
  }
}
