import { cudaSpecifiers } from '../dialect';
import type { Specifier } from '../ir';
import { field, type SyntaxNode } from './tree';
import { textOf, withLeadIn, type Lowering } from './lowering';

const plainSpecifiers: readonly Specifier[] = ['static', 'extern', 'inline', 'constexpr', 'virtual'];

const sharedSets = new Map<string, ReadonlySet<Specifier>>();

/** There are many declarations and few combinations, so these are shared. */
export function specifierSet(specifiers: readonly Specifier[]): ReadonlySet<Specifier> {
  const key = specifiers.join();
  if (!sharedSets.has(key)) sharedSets.set(key, new Set(specifiers));
  return sharedSets.get(key)!;
}

/** Those before a declaration's name, whether the grammar saw them or masking left them out. */
export function writtenSpecifiers(context: Lowering, node: SyntaxNode, nameStart: number): Specifier[] {
  const specifiers: Specifier[] = [];
  for (const child of node.children) {
    const word = !child.field && child.children.length === 0 ? textOf(context, child) : '';
    const specifier = plainSpecifiers.find((plain) => plain === word);
    if (specifier) specifiers.push(specifier);
  }
  const type = field(node, 'type') ?? { start: node.start, end: node.start };
  const leading = context.masked.droppedBetween(withLeadIn(context, node).start, type.start);
  const template = leading.indexOf('template');
  if (template >= 0) specifiers.push('instantiation');
  if (template > 0 && leading[template - 1] === 'extern') specifiers.push('extern');
  for (const word of leading.concat(context.masked.droppedBetween(type.end, nameStart))) {
    const specifier = cudaSpecifiers.get(word);
    if (specifier) specifiers.push(specifier);
  }
  return specifiers;
}
