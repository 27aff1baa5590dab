// The state of one run of the interpreter. It takes all paths at once: every effect is guarded by `path`.
import {
  type Call,
  type Declaration,
  type FunctionDeclaration,
  type Lambda,
  type Span,
  type Type,
  type Expression,
} from '../syntax/ir';
import type { DescriptorWatch } from './cuda/descriptor-watch';
import type {
  ArrayFact,
  CopyFact,
  FetchFact,
  Incident,
  LaunchFact,
  MemoryFact,
  Possible,
  StoreFact,
  TextureFact,
  TruncationFact,
} from './facts';
import { Exhausted, type Guard, Logic, always } from './logic';
import type { Lookups } from './lookups';
import { type NumberSymbol, Polynomial, isLocal, isHiddenConstant, isLost } from './polynomial';
import { type Bindings, type RecordType, type ResolvedType, noBindings, unknownType } from './types';
import {
  type Cell,
  type Lifetime,
  type NumberValue,
  type Option,
  type Place,
  type Slot,
  type TextureObject,
  type UnknownValue,
  type Value,
  numberOf,
} from './values';

/** Where names are looked up from. */
export interface Context {
  /** The translation unit. */
  readonly unit: string;
  readonly namespaces: readonly string[];
  readonly bindings: Bindings;
  readonly record?: RecordType;
}

export interface Scope {
  readonly variables: Map<string, Place>;
  readonly outer?: Scope;
}

export interface Frame {
  context: Context;
  scope: Scope;
  readonly function?: FunctionDeclaration;
  readonly caller?: Frame;
  readonly call?: Call;
  readonly self?: Place;
  /** Where the source spells what each template parameter stands for. */
  readonly typeSpans?: ReadonlyMap<string, Span>;
  readonly returnType?: ResolvedType | 'reference';
  readonly returns: (Option<Value | undefined> & { readonly at: Span })[];
  /** The paths that wait at a label, or at the `break` and `continue` of the innermost loop. */
  readonly jumps: Map<string, Guard>;
  /** The function's parameter pack. */
  pack?: { readonly id: string; readonly places: readonly Place[] };
  statement?: Span;
  /** The last statement of the innermost block. */
  blockEnd?: Span;
}

export interface ActiveLaunch extends LaunchFact {
  readonly fetches: FetchFact[];
  readonly stores: StoreFact[];
  readonly limits: (readonly [Polynomial, Polynomial])[];
  usesParity: boolean;
  /** `threadIdx` and its kin. */
  readonly builtIns: ReadonlyMap<string, Value>;
  readonly globalsRead: Map<string, { readonly value: Value; readonly type: ResolvedType }>;
}

/** A texture or an array that was stored in a slot. */
export type Stored = { readonly texture: TextureFact } | { readonly array: ArrayFact };

/** Steps of one run. Real programs need a few thousand. */
const fuel = 400_000;

export function newFrame(context: Context, rest: Partial<Frame> = {}): Frame {
  return { context, scope: { variables: new Map() }, returns: [], jumps: new Map(), ...rest };
}

export class Machine {
  readonly logic = new Logic();
  /** The condition under which the current statement runs. */
  path: Guard = always;
  /** The paths that have not exited or thrown. */
  alive: Guard = always;
  frame: Frame;
  launch?: ActiveLaunch;
  /** The argument of the last `cudaSetDevice`. */
  device?: Polynomial;
  steps = 0;
  loopDepth = 0;
  /** How many destroy and free calls have run. */
  releases = 0;
  /** Some code did not parse, so what is missing may be in there. */
  hasSkippedCode = false;
  /** The path into a loop whose turns are not counted, where one turn stands for all. */
  uncountedTurn?: Guard;
  /** What that turn has counted up or down, by whatever way it was reached. */
  stepped?: Place[];
  /** Objects to destroy at the end of the current statement. */
  temporaries: Place[] = [];
  /** Objects to destroy at the end of the current block. */
  locals: Place[] = [];
  /** The variables of the outermost function as it ends. */
  rootLocals: Place[] = [];

  readonly facts = {
    creations: [] as Possible<TextureFact>[][],
    arrays: [] as ArrayFact[],
    fetches: [] as FetchFact[],
    launches: [] as LaunchFact[],
    copies: [] as CopyFact[],
    truncations: [] as TruncationFact[],
    incidents: [] as Incident[],
  };
  readonly calledLambdas = new Set<Lambda>();
  /** Where constructors built objects that have no home yet. A variable takes that cell over, with all that points into it. */
  readonly unplaced = new WeakMap<Value, Cell>();
  readonly returnedLocals = new Set<Cell>();

  readonly globals = new Map<string, Place>();
  /** What unknown pointers lead to, by the pointer's id. */
  readonly pointees = new Map<number, Cell>();
  readonly objects: TextureObject[] = [];
  readonly lifetimes = new Map<ArrayFact | MemoryFact, Lifetime>();
  readonly watches = new Map<Cell, DescriptorWatch[]>();
  readonly stored: (readonly [Slot, Stored])[] = [];
  /** The slots that fetches and create calls read without this run having filled them. */
  readonly wanted = new Map<FetchFact | TextureFact, Slot>();
  /** Fetches of a handle that holds nothing; a fault if some texture was made and never read. */
  readonly emptyFetches: Incident[] = [];
  readonly fetched = new Map<NumberSymbol, FetchFact>();
  readonly launchCounts = new Map<FunctionDeclaration, Map<string, number>>();
  /** The functions that were read to their end. */
  readonly costs = new Map<FunctionDeclaration, { calls: number; steps: number }>();
  readonly resolvedTypes = new Map<Type, { readonly bindings: Bindings; readonly type: ResolvedType }>();
  readonly enumerators = new Map<Expression, Map<Bindings, number | undefined>>();
  readonly records = new Map<Declaration, Map<string, RecordType>>();

  private nextId = 0;
  private readonly operations = new Map<string, Polynomial>();
  private readonly remembered = new Map<string, Value>();

  constructor(
    readonly lookups: Lookups,
    readonly root: FunctionDeclaration,
    unit: string,
  ) {
    this.frame = newFrame({ unit, namespaces: [], bindings: noBindings });
  }

  /** Only a whole program starts with its globals as they were declared. */
  get isWholeProgram(): boolean {
    return this.root.name.id === 'main';
  }

  step(): void {
    if (++this.steps > fuel) throw new Exhausted();
  }

  symbol(traits: Omit<NumberSymbol, 'id'>): Polynomial {
    const { name, isInteger, role, min, max, operation, isLocal, isConstant } = traits;
    return Polynomial.of({
      id: this.nextId++,
      name,
      isInteger,
      role,
      min,
      max,
      operation,
      isConstant,
      isLost: traits.isLost,
      isLocal: isLocal || role === 'thread' || (!!role && !!this.launch),
    });
  }

  /** The same operation on the same operands gives the same symbol. */
  operation(name: string, operands: readonly Polynomial[], traits: Omit<NumberSymbol, 'id' | 'name'>): Polynomial {
    const key = `${name}(${operands.map((operand) => operand.key).join()})`;
    let result = this.operations.get(key);
    if (!result)
      this.operations.set(
        key,
        (result = this.symbol({
          ...traits,
          name,
          operation: { name, operands },
          isLocal: operands.some(isLocal),
          isLost: operands.some(isLost),
          isConstant: operands.every((each) => each.value !== undefined || isHiddenConstant(each)),
        })),
      );
    return result;
  }

  unknown(name: string, type: ResolvedType, slot?: Slot, wasLost?: boolean): UnknownValue | NumberValue {
    if (type.kind !== 'scalar') return this.opaque(name, type, slot, wasLost);
    const range = type.numeric === 'bool' ? { min: 0, max: 1 } : type.numeric === 'unsigned' ? { min: 0 } : {};
    const amount = this.symbol({ name, isInteger: type.numeric !== 'float', isLost: wasLost, ...range });
    return { kind: 'number', amount, type, history: 0 };
  }

  /** A number that the compiler knows, and analysis does not. */
  hiddenConstant(name: string, type: ResolvedType): NumberValue {
    const isInteger = type.kind !== 'scalar' || type.numeric !== 'float';
    return { kind: 'number', amount: this.symbol({ name, isInteger, isConstant: true }), type, history: 0 };
  }

  opaque(name: string, type: ResolvedType, slot?: Slot, wasLost?: boolean): UnknownValue {
    return { kind: 'unknown', id: this.nextId++, name, type, slot, isLost: wasLost };
  }

  /** A value that the program fixes, by a way that analysis could not follow. What hangs on it is a guess. */
  lost(name: string, type: ResolvedType): UnknownValue | NumberValue {
    return this.unknown(name, type, undefined, true);
  }

  /** A string literal. It compares like a number that no other literal has. */
  text(content: string): Value {
    return this.remember(`"${content}`, () => {
      const literal = this.opaque('text', unknownType);
      this.remember(`${literal.id}#`, () => numberOf(literal.id + 1, unknownType));
      return literal;
    });
  }

  /** One value for one key, so that reading an unknown twice gives the same thing. */
  remember<T extends Value>(key: string, make: () => T): T {
    let value = this.remembered.get(key);
    if (!value) this.remembered.set(key, (value = make()));
    return value as T;
  }

  newPlace(value: Value, type: ResolvedType, rest?: Partial<Cell>): Place {
    const fresh: Cell = { value, born: this.path, space: this.launch ? 'device' : 'host', ...rest };
    const built = this.unplaced.get(value);
    this.unplaced.delete(value);
    const cell = built ? Object.assign(built, fresh) : fresh;
    return { kind: 'place', cell, path: [], type };
  }

  /** Runs `work` in another frame. */
  within<T>(frame: Frame, work: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = work();
    this.frame = outer;
    return result;
  }
}
