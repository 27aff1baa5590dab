import type { Expression, Name, NamePart, Type } from '../ir';
import { lex } from '../lexer';
import { lowerExpression } from './lower-expression';
import { plainName, spanOf, textOf, type Lowering } from './lowering';
import { field, type SyntaxNode } from './tree';

/** A declarator taken apart. */
export interface Declared {
  readonly name: SyntaxNode | undefined;
  /** For a function, what it returns. */
  readonly type: Type;
  /** The node with the parameters, if a function is declared. */
  readonly signature: SyntaxNode | undefined;
  /** Whether the declared thing itself is const, rather than what it points to. */
  readonly isConst: boolean;
  /** The `[a, b]` of a structured binding. */
  readonly bindings: SyntaxNode | undefined;
}

const nameNodes = new Set(
  `identifier field_identifier type_identifier namespace_identifier qualified_identifier template_function
   template_method template_type destructor_name operator_name dependent_name primitive_type`.split(/\s+/),
);

const declaratorForms = new Map<string, string>(
  (['pointer', 'reference', 'array', 'function'] as const).flatMap((form) => [
    [`${form}_declarator`, form] as const,
    [`abstract_${form}_declarator`, form] as const,
  ]),
);

export function isName(node: SyntaxNode): boolean {
  return nameNodes.has(node.type);
}

export function lowerName(context: Lowering, node: SyntaxNode, whole = spanOf(context, node)): Name {
  if (node.children.length === 0) return plainName(idOf(context, node), whole);
  const qualifiers: NamePart[] = [];
  let last = node;
  while (last.type === 'qualified_identifier' && last.children.length > 0) {
    const scope = field(last, 'scope');
    if (scope) qualifiers.push(lowerNamePart(context, scope));
    last = last.children.at(-1)!;
  }
  const { id, span, templateArguments } = lowerNamePart(context, last);
  return { id, span, templateArguments, qualifiers, isGlobal: context.origin.text[node.start] === ':' };
}

function lowerNamePart(context: Lowering, node: SyntaxNode): NamePart {
  const list = field(node, 'arguments');
  const idNode = (list && field(node, 'name')) ?? node;
  const span = spanOf(context, idNode);
  if (node.type === 'operator_cast') return { id: 'operator cast', span };
  const id = idOf(context, idNode);
  return list
    ? { id, span, templateArguments: list.children.map((each) => lowerTypeOrValue(context, each)) }
    : { id, span };
}

/** The name of an operator or a destructor is several tokens, and may hold space or comments. */
function idOf(context: Lowering, node: SyntaxNode): string {
  const text = textOf(context, node);
  return /^(?:operator\b|~)/.test(text) ? lex(text).reduce((joined, token) => joined + token.text, '') : text;
}

export function lowerTypeOrValue(context: Lowering, node: SyntaxNode): Type | Expression {
  if (node.type !== 'type_descriptor') return lowerExpression(context, node);
  return lowerTypeDescriptor(context, node);
}

export function lowerTypeDescriptor(context: Lowering, node: SyntaxNode): Type {
  if (node.type !== 'type_descriptor') return lowerTypeSpecifier(context, node, false);
  const base = lowerBaseType(context, node);
  const { type, signature } = applyDeclarator(context, node, base, field(node, 'declarator'));
  return signature ? { kind: 'unknownType', span: spanOf(context, node) } : type;
}

export function hasQualifier(context: Lowering, node: SyntaxNode, word: string): boolean {
  return node.children.some((child) => child.type === 'type_qualifier' && textOf(context, child) === word);
}

/** The type that a declaration names before its declarators. */
export function lowerBaseType(context: Lowering, declaration: SyntaxNode): Type {
  const node = field(declaration, 'type');
  if (!node) return { kind: 'unknownType', span: spanOf(context, declaration) };
  const isConst = hasQualifier(context, declaration, 'const') || hasQualifier(context, node, 'const');
  return lowerTypeSpecifier(context, node, isConst);
}

function lowerTypeSpecifier(context: Lowering, node: SyntaxNode, isConst: boolean): Type {
  const span = spanOf(context, node);
  const named = (name: Name): Type => ({ kind: 'namedType', span, name, isConst });
  switch (node.type) {
    case 'sized_type_specifier':
      return named(plainName(builtInSpelling(textOf(context, node)), span));
    case 'placeholder_type_specifier':
      return named(plainName('auto', span));
    case 'decltype':
      return { kind: 'typeOf', span, expression: lowerExpression(context, node.children[0] ?? node) };
    case 'dependent_type':
      return node.children[0] ? lowerTypeSpecifier(context, node.children[0], isConst) : { kind: 'unknownType', span };
    default: {
      const name = isName(node) ? node : field(node, 'name');
      if (name) return named(lowerName(context, name, name === node ? span : undefined));
      return node.type === 'enum_specifier' ? named(plainName('int', span)) : { kind: 'unknownType', span };
    }
  }
}

export function builtInSpelling(written: string): string {
  const words = lex(written).map((token) => token.text);
  const sizes = words.filter((word) => word === 'short' || word === 'long');
  const base = words.find((word) => !/^(?:(?:un)?signed|short|long|int|const|volatile)$/.test(word));
  const sign = words.find((word) => word === 'unsigned' || (word === 'signed' && base === 'char'));
  return [sign, ...sizes, base ?? (sizes.length > 0 ? undefined : 'int')].filter(Boolean).join(' ');
}

/** Wraps `base` in the pointers, references and arrays of `declarator`, from the outside in. */
export function applyDeclarator(
  context: Lowering,
  declaration: SyntaxNode,
  base: Type,
  declarator: SyntaxNode | undefined,
): Declared {
  const { start } = field(declaration, 'type') ?? declaration;
  let type = base;
  let signature: SyntaxNode | undefined;
  let isConst = hasQualifier(context, declaration, 'const') || (base.kind === 'namedType' && base.isConst);
  let bindings: SyntaxNode | undefined;
  let node = declarator;
  for (; node && !isName(node); node = innerDeclarator(node)) {
    if (node.type === 'structured_binding_declarator') bindings = node;
    const form = declaratorForms.get(node.type);
    if (!form) continue;
    if (signature) type = { kind: 'unknownType', span: base.span };
    signature = form === 'function' ? node : undefined;
    if (form === 'array') {
      const size = field(node, 'size');
      const span = spanOf(context, { start, end: node.end });
      type = { kind: 'arrayType', span, of: type, length: size && lowerExpression(context, size) };
    } else if (form !== 'function') {
      const isRvalue = context.origin.text.startsWith('&&', node.start);
      const span = spanOf(context, { start, end: node.start + (isRvalue ? 2 : 1) });
      type =
        form === 'pointer'
          ? { kind: 'pointerType', span, to: type }
          : { kind: 'referenceType', span, to: type, isRvalue };
      if (form === 'pointer') isConst = hasQualifier(context, node, 'const');
    }
  }
  const isWritten = node !== undefined && context.origin.text[node.start] !== '*';
  return { name: isWritten ? node : undefined, type, signature, isConst, bindings };
}

function innerDeclarator(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'structured_binding_declarator') return undefined;
  const isUnlabelled = /reference_|parenthesized_|variadic_|attributed_/.test(node.type);
  return isUnlabelled ? node.children.find((child) => child.type !== 'ERROR') : field(node, 'declarator');
}
