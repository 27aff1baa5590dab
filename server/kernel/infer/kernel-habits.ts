// What the device code itself shows about how it must be launched.
import { builtInType } from '../../flow/types';
import type { Declaration, Expression } from '../../syntax/ir';
import { walk } from '../../syntax/walk';

export interface KernelHabits {
  /** Such as `threadIdx.x` and `blockIdx.y`. */
  readonly indices: ReadonlySet<string>;
  readonly hasDynamicShared: boolean;
  /** The names in what it adds to a pointer cast to bytes, as `pitch` in `(char *)out + y * pitch`. */
  readonly byteOffsets: ReadonlySet<string>;
  /** The names that it assigns through, as `out` in `out[i] = v`. */
  readonly written: ReadonlySet<string>;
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

export function habitsOf(declarations: Iterable<Declaration>): KernelHabits {
  const [indices, byteOffsets, written] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let hasDynamicShared = false;
  for (const declaration of declarations) {
    if (declaration.kind !== 'function' && declaration.kind !== 'variable') continue;
    walk(declaration, (node) => {
      if (node.kind === 'member' && node.object.kind === 'name') indices.add(`${node.object.name.id}.${node.name.id}`);
      if (node.kind === 'variable')
        hasDynamicShared ||= node.specifiers.has('extern') && node.specifiers.has('__shared__');
      if (node.kind === 'binary' && node.operator === '+' && isBytePointer(node.left))
        addNames(node.right, byteOffsets);
      if (node.kind === 'assignment' && node.operator === '=') addNames(baseOf(node.target), written);
    });
  }
  return { indices, hasDynamicShared, byteOffsets, written };
}
