import type { ArgumentList, Block, FunctionDeclaration, Specifier, Type, Variable } from '../ir';
import { wordsIn } from '../lexer';
import type { Range } from '../location';
import { parseFragment } from './fragment';
import { commonParts, lowerVariable, type Wrapping } from './lower-declaration';
import { lowerArguments, lowerAsOperands } from './lower-expression';
import { lowerBlock, unreadable } from './lower-statement';
import {
  applyDeclarator,
  hasQualifier,
  lowerBaseType,
  lowerName,
  lowerTypeDescriptor,
  type Declared,
} from './lower-type';
import { spanOf, textOf, type Lowering } from './lowering';
import { childOfType, field, type SyntaxNode } from './tree';

type Scope = Pick<Lowering, 'origin' | 'typeNames'>;

/** Undefined where `declarator` declares a variable. */
export function lowerFunction(
  context: Lowering,
  node: SyntaxNode,
  declarator: SyntaxNode,
  base: Type,
  wrapping: Wrapping,
): FunctionDeclaration | undefined {
  const conversion = asConversion(context, declarator);
  const { name, type, signature } = conversion ?? applyDeclarator(context, node, base, declarator);
  const list = field(signature, 'parameters');
  if (!signature || !list || (!conversion && holdsConstructorArguments(context, node, list))) return undefined;
  const more: Specifier[] = hasQualifier(context, signature, 'const') ? ['const'] : [];
  if (childOfType(node, 'default_method_clause')) more.push('defaulted');
  if (childOfType(node, 'delete_method_clause')) more.push('deleted');
  const common = commonParts(context, node, name, wrapping, more);
  const trailing = childOfType(signature, 'trailing_return_type')?.children[0];
  const bodyNode = field(node, 'body');
  const declared = conversion || field(node, 'type') ? type : undefined;
  return withLazyParts(context, wrapping.range, bodyNode, {
    kind: 'function',
    ...common,
    returns: trailing ? lowerTypeDescriptor(context, trailing) : declared,
    parameters: lowerParameters(context, list),
    parameterList: spanOf(context, list),
    memberInitializers: lowerMemberInitializers(context, node),
    hasBody: bodyNode !== undefined,
  });
}

/** Kept apart so that its closures hold no syntax nodes. */
function withLazyParts(
  context: Lowering,
  whole: Range,
  bodyNode: SyntaxNode | undefined,
  head: Omit<FunctionDeclaration, 'body' | 'mentions'>,
): FunctionDeclaration {
  const { origin, typeNames } = context;
  const range = bodyNode && { start: bodyNode.start, end: bodyNode.end };
  let body: Block | undefined;
  let mentions: ReadonlySet<string> | undefined;
  return {
    ...head,
    get body() {
      return (body ??= range && parseBody({ origin, typeNames }, range));
    },
    get mentions() {
      return (mentions ??= wordsIn(origin.text, whole.start, whole.end));
    },
  };
}

function parseBody({ origin, typeNames }: Scope, range: Range): Block {
  const span = origin.span(range.start, range.end);
  const fragment = parseFragment(origin, range, { typeNames });
  if (!fragment) return { kind: 'block', span, statements: [unreadable(origin, range)] };
  const context = { origin, typeNames, masked: fragment.masked, parent: undefined, isInFunction: true };
  return lowerBlock(context, fragment.root);
}

/** `operator float() const`, perhaps qualified. */
function asConversion(context: Lowering, declarator: SyntaxNode): Declared | undefined {
  let last: SyntaxNode | undefined = declarator;
  while (last?.type === 'qualified_identifier') last = last.children.at(-1);
  if (last?.type !== 'operator_cast') return undefined;
  return {
    ...applyDeclarator(context, last, lowerBaseType(context, last), field(last, 'declarator')),
    name: declarator,
  };
}

export function lowerParameters(context: Lowering, list: SyntaxNode | undefined): Variable[] {
  const nodes = list?.children.filter((child) => child.type.endsWith('parameter_declaration')) ?? [];
  if (nodes.length === 1 && textOf(context, nodes[0]!) === 'void') return [];
  const outside = { ...context, parent: undefined, isInFunction: false };
  return nodes.map((node) => lowerVariable(outside, node, field(node, 'declarator')));
}

function lowerMemberInitializers(context: Lowering, node: SyntaxNode): FunctionDeclaration['memberInitializers'] {
  return (childOfType(node, 'field_initializer_list')?.children ?? []).flatMap(({ children: [name, list] }) =>
    name && list ? [{ name: lowerName(context, name), arguments: lowerArguments(context, list) }] : [],
  );
}

/** Whether `T x(a, b);`, which the grammar takes for a function, declares a variable. */
function holdsConstructorArguments(context: Lowering, node: SyntaxNode, list: SyntaxNode): boolean {
  const type = field(node, 'type');
  if (node.type !== 'declaration' || !type || context.parent || list.children.length === 0) return false;
  const isPlainlyParameter = (parameter: SyntaxNode): boolean =>
    field(parameter, 'declarator')?.type === 'identifier' ||
    childOfType(parameter, 'type_qualifier') !== undefined ||
    (/^(?:primitive_type|sized_type_specifier)$/.test(field(parameter, 'type')?.type ?? '') &&
      !textOf(context, parameter).includes('('));
  const typeText = textOf(context, type);
  if (typeText === 'void' || list.children.some(isPlainlyParameter)) return false;
  if (context.isInFunction) return true;
  const hasOnlyNames = list.children.every((parameter) => !field(parameter, 'declarator'));
  return hasOnlyNames && (/^(?:dim3|texture\s*<.*)$/s.test(typeText) || hasQualifier(context, node, 'const'));
}

/** The parameter list of `signature`, read again as arguments, if that is what it is. */
export function constructorArgumentsIn(
  context: Lowering,
  node: SyntaxNode,
  signature: SyntaxNode,
): ArgumentList | undefined {
  const list = field(signature, 'parameters');
  if (!list || !holdsConstructorArguments(context, node, list)) return undefined;
  return lowerAsOperands(context, list, 'arguments', lowerArguments);
}
