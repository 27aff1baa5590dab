// IR nodes with their way up. A declaration keeps its identity across edits, so its index is built once.
import { cached } from '../syntax/cached';
import type { Call, Declaration, Expression, FunctionDeclaration, Name } from '../syntax/ir';
import { type IrNode, walk } from '../syntax/walk';

export interface Place<Node extends IrNode = IrNode> {
  readonly node: Node;
  readonly parent: Place | undefined;
  /** The declaration at namespace or class scope that holds the node. */
  readonly owner: Declaration;
}

export type NamedNode = Extract<IrNode, { name: Name }>;

interface Index {
  readonly named: Map<string, Place<NamedNode>[]>;
  readonly calls: Place<Call>[];
}

const indexes = new WeakMap<Declaration, Index>();

function indexOf(owner: Declaration): Index {
  return cached(indexes, owner, () => {
    const index: Index = { named: new Map(), calls: [] };
    const trail: Place[] = [];
    const visit = (node: IrNode, ancestors: readonly IrNode[]): boolean => {
      // Members are owners themselves, so that a method's body is parsed only when it matters.
      if (owner.kind !== 'function' && node !== owner && 'parent' in node && node.parent) return false;
      const place = { node, parent: trail[ancestors.length - 1], owner };
      trail[ancestors.length] = place;
      if ('name' in node) cached(index.named, node.name.id, () => []).push(place as Place<NamedNode>);
      if (node.kind === 'call') index.calls.push(place as Place<Call>);
      return true;
    };
    walk(owner, visit);
    for (const { type } of owner.templateParameters ?? []) {
      if (type) walk(type, (node, ancestors) => visit(node, [owner, ...ancestors]));
    }
    return index;
  });
}

/** Every name, member, type and declaration called `id` within `owner`. */
export function placesNamed(owner: Declaration, id: string): readonly Place<NamedNode>[] {
  if (owner.kind === 'function' && owner.name.id !== id && !owner.mentions.has(id)) return [];
  return indexOf(owner).named.get(id) ?? [];
}

export function callsIn(owner: Declaration): readonly Place<Call>[] {
  return indexOf(owner).calls;
}

/** The place of a declaration at namespace or class scope. */
export function placeOf(owner: Declaration): Place {
  return { node: owner, parent: undefined, owner };
}

export function is<Kind extends IrNode['kind']>(
  place: Place | undefined,
  kind: Kind,
): place is Place<Extract<IrNode, { kind: Kind }>> {
  return place?.node.kind === kind;
}

/** `place`, then its parent, and so on. */
export function upFrom(place: Place): Place[] {
  const trail: Place[] = [];
  for (let at: Place | undefined = place; at; at = at.parent) trail.push(at);
  return trail;
}

export function functionAround(place: Place): FunctionDeclaration | undefined {
  return upFrom(place).find((at) => is(at, 'function'))?.node;
}

/** The outermost of the parentheses around an expression, or with `alsoAddress` of its casts, `&` and `*` too. */
export function outward(place: Place, alsoAddress = false): Place {
  let outer = place;
  while (outer.parent && innerOf(outer.parent.node, alsoAddress) === outer.node) outer = outer.parent;
  return outer;
}

/** An expression without its parentheses, casts, `&` and `*`. */
export function bare(expression: Expression): Expression {
  const inner = innerOf(expression, true);
  return inner ? bare(inner) : expression;
}

function innerOf(node: IrNode, alsoAddress: boolean): Expression | undefined {
  if (node.kind === 'parentheses') return node.inner;
  const takesAddress = node.kind === 'cast' || (node.kind === 'unary' && ['&', '*'].includes(node.operator));
  return alsoAddress && takesAddress ? node.operand : undefined;
}

export function calleeOf(call: Call): Name | undefined {
  const callee = bare(call.callee);
  return callee.kind === 'name' || callee.kind === 'member' ? callee.name : undefined;
}

/** The call of which `place` is the callee. */
export function callOf(place: Place): Place<Call> | undefined {
  const { node, parent } = outward(place, true);
  return is(parent, 'call') && parent.node.callee === node ? parent : undefined;
}

/** The call of which `place` is an argument. */
export function argumentOf(place: Place): { readonly call: Place<Call>; readonly index: number } | undefined {
  if (!is(place.parent, 'call')) return undefined;
  const index = place.parent.node.arguments.values.indexOf(place.node as Expression);
  return index < 0 ? undefined : { call: place.parent, index };
}

export function contains(root: IrNode, test: (node: IrNode) => boolean): boolean {
  let found = false;
  walk(root, (node) => !(found ||= test(node)));
  return found;
}
