// What the flow analysis learns. A fact holds for one way of reaching its place, so a place may have several.
import type { FetchFunction } from '../../model/fetch-functions';
import type { BlockType, Format } from '../../model/format';
import type { AddressMode, FilterMode, ReadMode } from '../../model/sampler';
import type { ResourceKind, Shape } from '../../model/texture';
import type { Refusal } from '../../model/validity';
import type { Call, Expression, FunctionDeclaration, Span } from '../syntax/ir';
import type { Polynomial } from './polynomial';
import type { Bindings, ResolvedType } from './types';

/** Where a value was put into a variable or a field. */
export interface Origin {
  /** The assignment, declaration or argument that stored it last. */
  readonly setAt: Span;
  /** The expression that it was stored from. */
  readonly expression: Expression;
}

/** Bits of `Quantity.history`: what went into a number, which its value no longer shows. */
export const History = {
  /** An integer variable. */
  index: 1,
  /** A constant with a fraction was added. */
  fraction: 2,
  /** A float constant was added. */
  floatOffset: 4,
  /** A fraction was cut off, by a conversion or an integer division. */
  truncated: 8,
  /** A minimum, a maximum or a remainder holds it in a range. */
  confined: 16,
  /** `sizeof` of a pointer. */
  pointerSize: 32,
  /** It was multiplied by a literal 2. */
  doubled: 64,
} as const;

export interface Quantity {
  readonly amount: Polynomial;
  readonly type: ResolvedType;
  readonly history: number;
  /** The `sizeof` that it was multiplied by, which makes it a count of bytes. */
  readonly sizeFactor?: number;
  readonly origin?: Origin;
  /** The literal or enumerator that it started as, however far it was passed since. */
  readonly literal?: Expression;
  /** The argument of a CUDA call that it was read from. */
  readonly argument?: Expression;
  /** Set on a default argument: the last argument that its call gives. */
  readonly omittedAfter?: Expression;
  /** The integer division that it came from. */
  readonly division?: Expression;
}

/** One field of a descriptor. Without `origin` it has its default. */
export interface Setting<T> {
  /** Absent where it cannot be known. */
  readonly value?: T;
  readonly origin?: Origin;
  readonly literal?: Expression;
  readonly omittedAfter?: Expression;
}

export interface FormatFact extends Setting<Format> {
  readonly refusal?: Refusal;
  /** The call that made the channel descriptor. */
  readonly madeBy?: Call;
  /** The driver API's count of channels. */
  readonly channels?: Origin;
}

export interface MemoryFact {
  readonly call: Call;
  /** All of it, or one row where there is a pitch. */
  readonly bytes?: Quantity;
  readonly rows?: Polynomial;
  readonly pitch?: Polynomial;
}

export interface ArrayFact {
  readonly call: Call;
  /** The template arguments of the function that holds `call`. */
  readonly bindings: Bindings;
  readonly format: FormatFact;
  readonly shape?: Shape;
  /** As given to CUDA: 0 on unused axes. */
  readonly size: readonly (Quantity | undefined)[];
  /** Present for a mipmapped array. */
  readonly levels?: Quantity;
  readonly flags: Setting<number>;
}

export interface PointerFact {
  readonly memory?: MemoryFact;
  /** In bytes, from the start of the allocation. */
  readonly offset?: Polynomial;
  /** What the program treats the memory as. */
  readonly element: ResolvedType;
  readonly isHost: boolean;
  readonly origin?: Origin;
}

export interface ViewFact {
  readonly block: Setting<BlockType>;
  readonly size: readonly (Quantity | undefined)[];
  readonly lastLevel?: Quantity;
}

export interface SamplerFact {
  readonly address: readonly Setting<AddressMode>[];
  readonly filter: Setting<FilterMode>;
  readonly read: Setting<ReadMode>;
  readonly normalizedCoords: Setting<boolean>;
  readonly sRGB: Setting<boolean>;
  readonly border: readonly Setting<number>[];
  readonly mipFilter: Setting<FilterMode>;
  readonly mipBias: Setting<number>;
  readonly maxAnisotropy: Setting<number>;
  readonly disableTrilinearOptimization: Setting<boolean>;
  readonly seamlessCubemap: Setting<boolean>;
  readonly minLevel: Setting<number>;
  readonly maxLevel: Setting<number>;
}

/** A texture or surface as it stood when it was created, or for a reference when the kernel was launched. */
export interface TextureFact {
  /** The create or bind call. */
  readonly call: Call;
  /** The template arguments of the function that holds `call`. */
  readonly bindings: Bindings;
  readonly api: 'runtime' | 'driver' | 'reference';
  readonly isSurface: boolean;
  /** The handle or reference, as the source spells it there. */
  readonly name: string;
  readonly resource: Setting<ResourceKind>;
  /** What the resource's union really holds. */
  readonly filled: Setting<ResourceKind>;
  readonly array?: ArrayFact;
  readonly pointer?: PointerFact;
  /** What a fetch decodes: the view's format, where there is one. */
  readonly format: FormatFact;
  readonly shape?: Shape;
  /** In texels, for each axis that is known. */
  readonly size: readonly (Quantity | undefined)[];
  readonly sizeInBytes?: Quantity;
  readonly pitch?: Quantity;
  readonly view?: ViewFact;
  readonly sampler: SamplerFact;
  /** Where to report its faults: `call`, or the call of the wrapper that was handed the descriptors. */
  readonly site: Span;
  /** The name of its `cudaTextureDesc`, where that is a variable that code beside `site` may assign to. */
  readonly descriptor?: string;
  /** The key of the global or the field that takes its handle. */
  readonly home?: string;
  /** The statement that holds `site`. */
  readonly statement?: Span;
}

/** One of the ways that something may be. A guess stands for ways that analysis could not tell apart. */
export interface Possible<T> {
  readonly fact: T;
  readonly isGuess: boolean;
  /** It hangs on what a caller that analysis did not see passes in. */
  readonly isCallersChoice: boolean;
  /** Its code hangs on a constant that analysis could not work out, so it may never run. */
  readonly mayBeDead: boolean;
}

/** A fetch's arguments and its texture, on one path. */
export interface Sample {
  /** Absent where the handle could not be followed. */
  readonly texture?: TextureFact;
  /** The arguments after the handle: coordinates, then a layer or a level. */
  readonly operands: readonly (Quantity | undefined)[];
}

export interface FetchFact {
  readonly call: Call;
  /** The template arguments of the function that holds `call`. */
  readonly bindings: Bindings;
  readonly fetch: FetchFunction;
  readonly handle: Expression;
  /** The expressions of `Sample.operands`. */
  readonly operands: readonly Expression[];
  /** The `T` that is read or written. */
  readonly type: ResolvedType;
  /** Where the source spells `T`, followed out of the templates that only pass it on. */
  readonly typeAt?: Span;
  readonly samples: readonly Possible<Sample>[];
  /** Equal to `Inferred.id` of the argument that it reads, where that is unknown. */
  readonly unknownHandleId?: number;
  readonly launch?: LaunchFact;
}

/** A kernel's argument. Structs list every declared field, and arrays every element that is known. */
export type Inferred = { readonly type: ResolvedType } & (
  | { readonly kind: 'number'; readonly amount: Polynomial }
  | { readonly kind: 'fields'; readonly fields: ReadonlyMap<string, Inferred> }
  | { readonly kind: 'pointer'; readonly pointer: PointerFact; readonly content?: Inferred }
  | { readonly kind: 'texture'; readonly texture: TextureFact }
  | { readonly kind: 'unknown'; readonly id?: number }
);

/** A write through a pointer, in a kernel. */
export interface StoreFact {
  readonly at: Span;
  readonly target: PointerFact;
  /** How many of the launch's fetches came before it. */
  readonly fetchesBefore: number;
}

export interface LaunchFact {
  readonly kernel: FunctionDeclaration;
  /** Absent where no launch was found, and the kernel was read with unknown arguments. */
  readonly call?: Call;
  readonly templateArguments: readonly (ResolvedType | number | undefined)[];
  readonly grid: readonly (Polynomial | undefined)[];
  readonly block: readonly (Polynomial | undefined)[];
  readonly sharedBytes?: Polynomial;
  /** One for each parameter; where the host has a choice, its first. */
  arguments(): readonly Inferred[];
  /** The `__constant__` and `__device__` variables and the references that it reads, by name. */
  globals(): ReadonlyMap<string, Inferred>;
  readonly fetches: readonly FetchFact[];
  readonly stores: readonly StoreFact[];
  /** Pairs of an index and what the kernel tests it against, as in `x < width`. */
  readonly limits: readonly (readonly [Polynomial, Polynomial])[];
  /** Whether it tells odd from even, as a red-black sweep does. */
  readonly usesParity: boolean;
}

export interface CopyFact {
  readonly call: Call;
  /** The template arguments of the function that holds `call`. */
  readonly bindings: Bindings;
  readonly array?: ArrayFact;
  readonly memory?: MemoryFact;
  /** What CUDA counts `width` in. */
  readonly unit: 'rowBytes' | 'allBytes' | 'elements';
  readonly width?: Quantity;
  /** What the source's pointer points to. */
  readonly element?: ResolvedType;
  /** Of the side that is no array. */
  readonly pitch?: Quantity;
}

/** A fetched float that becomes an integer without having been scaled up. */
export interface TruncationFact {
  readonly fetch: FetchFact;
  readonly expression: Expression;
  readonly to: ResolvedType;
  readonly isImplicit: boolean;
}

/** Something that happens to a handle or a descriptor in the course of the program. */
export type Incident = { readonly at: Span } & (
  | {
      readonly kind: 'uninitialized';
      readonly descriptor: string;
      readonly fields: readonly string[];
      readonly declarator?: Span;
    }
  | {
      readonly kind: 'changedAfterCreate';
      readonly statement?: Span;
      readonly create: Call;
      readonly createStatement?: Span;
    }
  | {
      readonly kind: 'usedAfterRelease';
      readonly use: 'fetch' | 'create' | 'destroy';
      readonly released: 'object' | 'resource';
      readonly releasedAt: readonly Span[];
      readonly texture: TextureFact;
      readonly launch?: Call;
    }
  | {
      readonly kind: 'neverDestroyed';
      readonly texture: TextureFact;
      readonly fate: 'lost' | 'kept' | 'skipped';
      readonly exit?: Span;
      readonly scopeEnd?: Span;
    }
  | {
      readonly kind: 'badHandle';
      readonly problem: 'inHostMemory' | 'setOnHost' | 'neverCreated' | 'wrongKind' | 'notAHandle' | 'otherDevice';
      readonly name: string;
      readonly launch?: Call;
    }
);

export interface Facts {
  /** One entry for each time that a create or bind call is reached. */
  readonly creations: readonly (readonly Possible<TextureFact>[])[];
  readonly arrays: readonly ArrayFact[];
  readonly fetches: readonly FetchFact[];
  readonly launches: readonly LaunchFact[];
  readonly copies: readonly CopyFact[];
  readonly truncations: readonly TruncationFact[];
  readonly incidents: readonly Incident[];
}
