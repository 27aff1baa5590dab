// What the device code itself shows about how it must be launched.
import { type FetchFunction, fetchFunctions } from '../../../model/fetch-functions';
import { isType } from '../../flow/cpp/type-resolution';
import { builtInType } from '../../flow/types';
import type { Call, Declaration, Expression, Type } from '../../syntax/ir';
import { type IrNode, walk } from '../../syntax/walk';

export interface WrittenFetch {
  readonly call: Call;
  readonly fetch: FetchFunction;
  /** Whether what it returns picks an element of an array. */
  readonly givesIndex: boolean;
  readonly type?: Type;
  /** The names in its arguments. */
  readonly names: ReadonlySet<string>;
}

export interface KernelHabits {
  readonly fetches: readonly WrittenFetch[];
  /** Such as `threadIdx.x` and `blockIdx.y`. */
  readonly indices: ReadonlySet<string>;
  readonly hasDynamicShared: boolean;
  /** The names in what it adds to a pointer cast to bytes, as `pitch` in `(char *)out + y * pitch`. */
  readonly byteOffsets: ReadonlySet<string>;
  /** The names that it assigns through, as `out` in `out[i] = v`. */
  readonly written: ReadonlySet<string>;
  /** The names that are a whole subscript, as `level` in `sizes[level]`. */
  readonly selectors: ReadonlySet<string>;
}

function isBytePointer(expression: Expression): boolean {
  if (expression.kind === 'parentheses') return isBytePointer(expression.inner);
  if (expression.kind !== 'cast' || expression.type.kind !== 'pointerType') return false;
  const { to } = expression.type;
  const element = to.kind === 'namedType' ? builtInType(to.name.id) : undefined;
  return element?.kind === 'scalar' && element.bytes === 1;
}

function addNames(expression: Expression, into: Set<string>): void {
  walk(expression, (node) => {
    if (node.kind === 'name' || node.kind === 'member') into.add(node.name.id);
  });
}

function baseOf(target: Expression): Expression {
  if (target.kind === 'index') return baseOf(target.object);
  return target.kind === 'member' && target.object.kind === 'index' ? baseOf(target.object) : target;
}

function asFetch(call: Call, givesIndex: boolean): WrittenFetch[] {
  const { callee } = call;
  const fetch = callee.kind === 'name' && fetchFunctions.get(callee.name.id);
  if (!fetch) return [];
  const names = new Set<string>();
  for (const value of call.arguments.values) addNames(value, names);
  const [given] = callee.name.templateArguments ?? [];
  const type = given?.kind === 'name' ? ({ ...given, kind: 'namedType', isConst: false } as const) : given;
  return [{ call, fetch, givesIndex, names, type: type && isType(type) ? type : undefined }];
}

/** The variable that a value below these nodes is stored in. */
function destinationOf(ancestors: readonly IrNode[]): string | undefined {
  const store = ancestors.findLast(({ kind }) => kind === 'variable' || kind === 'assignment');
  const target = store?.kind === 'assignment' ? store.target : store;
  return target?.kind === 'variable' || target?.kind === 'name' ? target.name.id : undefined;
}

export function habitsOf(declarations: Iterable<Declaration>): KernelHabits {
  const [indices, byteOffsets, written] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const selectors = new Set<string>();
  const fetches: WrittenFetch[] = [];
  let hasDynamicShared = false;
  for (const declaration of declarations) {
    if (declaration.kind !== 'function' && declaration.kind !== 'variable') continue;
    const subscripts = new Set<string>();
    const calls: (readonly [Call, string | undefined])[] = [];
    walk(declaration, (node, ancestors) => {
      if (node.kind === 'member' && node.object.kind === 'name') indices.add(`${node.object.name.id}.${node.name.id}`);
      if (node.kind === 'call') calls.push([node, destinationOf(ancestors)]);
      if (node.kind === 'index') addNames(node.index, subscripts);
      if (node.kind === 'index' && node.index.kind === 'name') selectors.add(node.index.name.id);
      if (node.kind === 'variable')
        hasDynamicShared ||= node.specifiers.has('extern') && node.specifiers.has('__shared__');
      if (node.kind === 'binary' && node.operator === '+' && isBytePointer(node.left))
        addNames(node.right, byteOffsets);
      if (node.kind === 'assignment' && node.operator === '=') addNames(baseOf(node.target), written);
    });
    for (const [call, destination] of calls) {
      const result = [destination, call.callee.kind === 'name' ? call.callee.name.id : undefined];
      fetches.push(
        ...asFetch(
          call,
          result.some((name) => name !== undefined && subscripts.has(name)),
        ),
      );
    }
  }
  return { fetches, indices, hasDynamicShared, byteOffsets, written, selectors };
}
