import type { Declaration, Enumeration, RecordDeclaration } from '../ir';
import { commonParts, lowerDeclaration, type Wrapping } from './lower-declaration';
import { lowerExpression } from './lower-expression';
import { isName, lowerTypeDescriptor } from './lower-type';
import { textOf, type Lowering } from './lowering';
import { childOfType, field, type SyntaxNode } from './tree';

export function lowerRecord(context: Lowering, node: SyntaxNode, wrapping: Wrapping): RecordDeclaration {
  const body = field(node, 'body');
  const bases = childOfType(node, 'base_class_clause')?.children.filter(isName) ?? [];
  const members: Declaration[] = [];
  const record: RecordDeclaration = {
    kind: 'record',
    ...commonParts(context, node, field(node, 'name'), wrapping),
    isUnion: node.type === 'union_specifier',
    bases: bases.map((base) => lowerTypeDescriptor(context, base)),
    members: body && members,
  };
  const inside = { ...context, parent: record, isInFunction: false };
  for (const member of body?.children ?? []) {
    for (const declaration of lowerDeclaration(inside, member)) members.push(declaration);
  }
  return record;
}

export function lowerEnumeration(context: Lowering, node: SyntaxNode, wrapping: Wrapping): Enumeration {
  const enumerators = (field(node, 'body')?.children ?? []).flatMap((enumerator) => {
    const [name, value] = [field(enumerator, 'name'), field(enumerator, 'value')];
    return name ? [{ id: textOf(context, name), value: value && lowerExpression(context, value) }] : [];
  });
  return { kind: 'enum', ...commonParts(context, node, field(node, 'name'), wrapping), enumerators };
}
