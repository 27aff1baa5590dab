import type { ArgumentList, Braces, Expression, Span } from '../ir';
import { lex } from '../lexer';
import { limits } from '../limits';
import { numberValue, quotedValue } from '../literals';
import { usualSpelling } from '../preprocess/condition';
import { parseFragment } from './fragment';
import { lowerLambda } from './lower-lambda';
import { builtInSpelling, isName, lowerName, lowerTypeDescriptor, lowerTypeOrValue } from './lower-type';
import { plainName, spanOf, textOf, type Lowering } from './lowering';
import { field, type SyntaxNode } from './tree';

const namedCasts = new Set(['static_cast', 'reinterpret_cast', 'const_cast', 'dynamic_cast']);

export function lowerExpression(context: Lowering, node: SyntaxNode): Expression {
  const span = spanOf(context, node);
  if (node.isBroken && node.children.some((child) => child.type === 'ERROR')) return opaque(context, node);
  if (isName(node)) return lowerNameExpression(context, node, span);
  const part = (name: string): Expression => lowerPart(context, field(node, name), span);
  const operator = (): string => usualSpelling(textOf(context, field(node, 'operator') ?? node));
  switch (node.type) {
    case 'this':
      return { kind: 'name', span, name: plainName('this', span) };
    case 'call_expression':
      return lowerCall(context, node, span);
    case 'field_expression': {
      const name = lowerName(context, field(node, 'field') ?? node);
      return { kind: 'member', span, object: part('argument'), name, isArrow: operator() === '->' };
    }
    case 'subscript_expression': {
      const index = lowerPart(context, field(node, 'indices')?.children.at(-1), span);
      return { kind: 'index', span, object: part('argument'), index };
    }
    case 'parenthesized_expression':
      return { kind: 'parentheses', span, inner: lowerPart(context, insideOf(node), span) };
    case 'unary_expression':
    case 'pointer_expression':
    case 'update_expression': {
      const isPostfix = node.children[0]?.field === 'argument';
      return { kind: 'unary', span, operator: operator(), operand: part('argument'), isPostfix };
    }
    case 'binary_expression':
      return { kind: 'binary', span, operator: operator(), left: part('left'), right: part('right') };
    case 'comma_expression':
      return { kind: 'binary', span, operator: ',', left: part('left'), right: part('right') };
    case 'assignment_expression':
      return { kind: 'assignment', span, operator: operator(), target: part('left'), value: part('right') };
    case 'conditional_expression':
      return {
        kind: 'conditional',
        span,
        test: part('condition'),
        ifTrue: part('consequence'),
        ifFalse: part('alternative'),
      };
    case 'cast_expression':
      return {
        kind: 'cast',
        span,
        type: lowerTypeDescriptor(context, field(node, 'type') ?? node),
        operand: part('value'),
      };
    case 'sizeof_expression':
      return lowerSizeof(context, node, span);
    case 'new_expression':
      return lowerNew(context, node, span);
    case 'delete_expression':
      return { kind: 'delete', span, operand: lowerPart(context, node.children.at(-1), span) };
    case 'initializer_list':
      return lowerBraces(context, node);
    case 'compound_literal_expression': {
      const braces = part('value');
      const type = lowerTypeDescriptor(context, field(node, 'type') ?? node);
      return braces.kind === 'braces' ? { ...braces, span, type } : braces;
    }
    case 'lambda_expression':
      return lowerLambda(context, node);
    default:
      return lowerLiteral(context, node, span) ?? opaque(context, node);
  }
}

/** What parentheses hold, past the `0,` that masking may have put first. */
function insideOf(parentheses: SyntaxNode): SyntaxNode | undefined {
  const [inner] = parentheses.children;
  return inner?.start === parentheses.start ? field(inner, 'right') : inner;
}

function lowerPart(context: Lowering, node: SyntaxNode | undefined, whole: Span): Expression {
  return node ? lowerExpression(context, node) : { kind: 'opaque', span: whole, parts: [] };
}

function opaque(context: Lowering, node: SyntaxNode): Expression {
  const parts = node.children.filter((child) => child.field !== 'operator');
  return { kind: 'opaque', span: spanOf(context, node), parts: parts.map((child) => lowerExpression(context, child)) };
}

function lowerNameExpression(context: Lowering, node: SyntaxNode, span: Span): Expression {
  const name = lowerName(context, node, span);
  const isSize = /^(?:un)?signed\b/.test(name.id);
  return { kind: 'name', span, name: isSize ? { ...name, id: builtInSpelling(name.id) } : name };
}

function lowerLiteral(context: Lowering, node: SyntaxNode, span: Span): Expression | undefined {
  const text = textOf(context, node);
  switch (node.type) {
    case 'number_literal': {
      // Masking hid the braces of a default argument.
      if (text.startsWith('{')) return lowerAsOperands(context, node, 'value', lowerExpression);
      const number = numberValue(text);
      return number && { kind: 'number', span, ...number };
    }
    case 'true':
    case 'false':
      return { kind: 'number', span, value: Number(node.type === 'true'), type: 'bool' };
    case 'null':
      return { kind: 'number', span, value: 0, type: 'null' };
    case 'char_literal':
      return { kind: 'number', span, value: quotedValue(text).codePointAt(0) ?? 0, type: 'char' };
    case 'string_literal':
    case 'concatenated_string': {
      const pieces = lex(text).filter((token) => token.kind === 'string');
      return { kind: 'string', span, value: pieces.map((piece) => quotedValue(piece.text)).join('') };
    }
    default:
      return undefined;
  }
}

/** Parses brackets again as if they followed a name, where they give a call's `arguments` or a type's braced `value`. */
export function lowerAsOperands<Lowered>(
  context: Lowering,
  brackets: SyntaxNode,
  part: 'arguments' | 'value',
  lower: (context: Lowering, node: SyntaxNode) => Lowered,
): Lowered | undefined {
  const fragment = parseFragment(context.origin, brackets, { isArgumentList: true, typeNames: context.typeNames });
  const node = field(field(fragment?.root.children[0]?.children[0], 'right'), part);
  return node && lower({ ...context, masked: fragment!.masked }, node);
}

export function lowerArguments(context: Lowering, list: SyntaxNode): ArgumentList {
  const written = list.children.filter((value) => value.start > list.start);
  return { values: written.map((value) => lowerExpression(context, value)), span: spanOf(context, list) };
}

function lowerCall(context: Lowering, node: SyntaxNode, span: Span): Expression {
  const target = field(node, 'function');
  const list = field(node, 'arguments');
  if (!target || !list) return opaque(context, node);
  const values = lowerArguments(context, list);
  const inner = target.type === 'call_expression' ? field(target, 'arguments') : undefined;
  // Masking turned `k<<<a, b>>>(x)` into `k(a, b)(x)`.
  if (inner && context.origin.text[inner.start] === '<') {
    const callee = lowerCallee(context, field(target, 'function') ?? target);
    return { kind: 'call', span, callee, arguments: values, launch: lowerArguments(context, inner) };
  }
  const callee = lowerCallee(context, target);
  const castTo = callee.kind === 'name' && namedCasts.has(callee.name.id) && field(target, 'arguments')?.children[0];
  if (castTo && values.values[0]) {
    return { kind: 'cast', span, type: lowerTypeDescriptor(context, castTo), operand: values.values[0] };
  }
  return { kind: 'call', span, callee, arguments: values };
}

/** `(name)(x)` is `name(x)`, whether the name is a function or a type. */
function lowerCallee(context: Lowering, node: SyntaxNode): Expression {
  const callee = lowerExpression(context, node);
  return callee.kind === 'parentheses' && callee.inner.kind === 'name' ? callee.inner : callee;
}

function lowerSizeof(context: Lowering, node: SyntaxNode, span: Span): Expression {
  const operand = field(node, 'type') ?? field(node, 'value');
  const inner = operand?.type === 'parenthesized_expression' ? insideOf(operand) : operand;
  return inner ? { kind: 'sizeof', span, operand: lowerTypeOrValue(context, inner) } : opaque(context, node);
}

function lowerNew(context: Lowering, node: SyntaxNode, span: Span): Expression {
  const list = field(node, 'arguments');
  const length = field(field(node, 'declarator'), 'length');
  return {
    kind: 'new',
    span,
    type: lowerTypeDescriptor(context, field(node, 'type') ?? node),
    arguments: list && lowerArguments(context, list),
    length: length && lowerExpression(context, length),
  };
}

function lowerBraces(context: Lowering, node: SyntaxNode): Expression {
  const span = spanOf(context, node);
  const wasLeftOut = node.children.length === 0 && node.end - node.start > limits.tableLength;
  if (wasLeftOut) return { kind: 'opaque', span, parts: [] };
  return { kind: 'braces', span, items: node.children.map((item) => lowerItem(context, item)) };
}

/** `.a.b = 1` becomes `.a = { .b = 1 }`. */
function lowerItem(context: Lowering, node: SyntaxNode): Braces['items'][number] {
  if (node.type !== 'initializer_pair') return { value: lowerExpression(context, node) };
  const span = spanOf(context, node);
  const [outer, ...inner] = node.children
    .filter((child) => child.field === 'designator' && child.type !== 'subscript_designator')
    .map((child) => textOf(context, child.children[0] ?? child));
  const value = inner.reduceRight<Expression>(
    (nested, designator) => ({ kind: 'braces', span, items: [{ designator, value: nested }] }),
    lowerPart(context, field(node, 'value'), span),
  );
  return { designator: outer, value };
}
