import type { Block, Expression, Statement, SwitchCase } from '../ir';
import { wordsIn } from '../lexer';
import type { Range } from '../location';
import type { Origin } from './fragment';
import { isDeclaration, lowerDeclaration, lowerVariable } from './lower-declaration';
import { lowerExpression } from './lower-expression';
import { spanOf, textOf, withLeadIn, type Lowering } from './lowering';
import { childOfType, field, type SyntaxNode } from './tree';

export function unreadable(origin: Origin, { start, end }: Range): Statement {
  return { kind: 'unreadable', span: origin.span(start, end), mentions: [...wordsIn(origin.text, start, end)] };
}

export function lowerBlock(context: Lowering, node: SyntaxNode): Block {
  return { kind: 'block', span: spanOf(context, node), statements: lowerStatements(context, node.children) };
}

function lowerStatements(context: Lowering, nodes: readonly SyntaxNode[]): Statement[] {
  return nodes.flatMap((node): Statement[] => {
    if (node.type === 'ERROR' && node.start === node.end) return [];
    const label = node.type === 'labeled_statement' ? field(node, 'label') : undefined;
    if (!label) return [lowerStatement(context, node)];
    const marker: Statement = { kind: 'label', span: spanOf(context, label), label: textOf(context, label) };
    return [marker, ...lowerStatements(context, node.children.slice(1))];
  });
}

function lowerStatement(context: Lowering, node: SyntaxNode): Statement {
  const span = spanOf(context, node);
  const body = (name: string): Statement => lowerStatement(context, field(node, name) ?? emptyAt(node));
  switch (node.type) {
    case 'compound_statement':
      return lowerBlock(context, node);
    case 'labeled_statement':
      return { kind: 'block', span, statements: lowerStatements(context, [node]) };
    case 'if_statement': {
      const otherwise = field(node, 'alternative')?.children.at(-1);
      const ifFalse = otherwise && lowerStatement(context, otherwise);
      const { setup, test } = lowerCondition(context, node);
      const isConstexpr = /^if\s+constexpr/.test(textOf(context, node));
      return { kind: 'if', span, setup, test, ifTrue: body('consequence'), ifFalse, isConstexpr };
    }
    case 'while_statement':
    case 'do_statement': {
      const testsAfterBody = node.type === 'do_statement';
      return { kind: 'loop', span, ...lowerCondition(context, node), body: body('body'), testsAfterBody };
    }
    case 'for_statement':
      return { kind: 'loop', span, ...lowerForHeader(context, node), body: body('body'), testsAfterBody: false };
    case 'for_range_loop': {
      const declarator = field(node, 'declarator');
      const range = field(node, 'right');
      if (!declarator || !range) return unreadable(context.origin, node);
      const header = { ...node, start: (node.children[0] ?? node).start, end: declarator.end };
      const variable = lowerVariable(context, header, declarator);
      return { kind: 'forEach', span, variable, range: lowerExpression(context, range), body: body('body') };
    }
    case 'switch_statement':
      return lowerSwitch(context, node);
    case 'try_statement': {
      const [block, ...handlers] = [node, ...node.children.filter((child) => child.type === 'catch_clause')].map(
        (clause) => lowerBlock(context, field(clause, 'body') ?? emptyAt(clause)),
      );
      return { kind: 'try', span, body: block!, handlers };
    }
    case 'case_statement':
      return { kind: 'block', span, statements: lowerCase(context, node).statements };
    default:
      return (node.isBroken ? undefined : lowerSimpleStatement(context, node)) ?? unreadable(context.origin, node);
  }
}

function lowerSimpleStatement(context: Lowering, node: SyntaxNode): Statement | undefined {
  const span = spanOf(context, node);
  const [first] = node.children;
  switch (node.type) {
    case 'expression_statement':
      if (first?.type === 'gnu_asm_expression') return undefined;
      return first
        ? { kind: 'evaluate', span, expression: lowerExpression(context, first) }
        : { kind: 'block', span, statements: [] };
    case 'return_statement':
      return { kind: 'return', span, value: first && lowerExpression(context, first) };
    case 'goto_statement':
      return { kind: 'goto', span, label: textOf(context, first ?? node) };
    case 'break_statement':
      return { kind: 'break', span };
    case 'continue_statement':
      return { kind: 'continue', span };
    case 'throw_statement':
      return { kind: 'throw', span };
    default:
      if (!isDeclaration(node)) return undefined;
      return {
        kind: 'declare',
        span: spanOf(context, withLeadIn(context, node)),
        declarations: lowerDeclaration(context, node),
      };
  }
}

function emptyAt({ end }: SyntaxNode): SyntaxNode {
  return { type: 'compound_statement', field: undefined, start: end, end, children: [], isBroken: false };
}

function lowerCondition(context: Lowering, statement: SyntaxNode): { setup?: Statement; test: Expression } {
  const clause = field(statement, 'condition') ?? emptyAt(statement);
  if (clause.isBroken) {
    return {
      setup: unreadable(context.origin, clause),
      test: { kind: 'opaque', span: spanOf(context, clause), parts: [] },
    };
  }
  const initializer = field(clause, 'initializer')?.children[0];
  const value = field(clause, 'value') ?? clause.children[0] ?? clause;
  if (value.type !== 'declaration') {
    return { setup: initializer && lowerStatement(context, initializer), test: lowerExpression(context, value) };
  }
  const variable = lowerVariable(context, value, field(value, 'declarator'));
  return {
    setup: { kind: 'declare', span: variable.span, declarations: [variable] },
    test: { kind: 'name', span: variable.name.span, name: variable.name },
  };
}

function lowerForHeader(
  context: Lowering,
  node: SyntaxNode,
): { setup?: Statement; test?: Expression; step?: Expression } {
  const [test, step] = [field(node, 'condition'), field(node, 'update')].map(
    (part) => part && lowerExpression(context, part),
  );
  const error = childOfType(node, 'ERROR');
  if (error)
    return {
      setup: unreadable(context.origin, { start: node.start, end: field(node, 'body')?.start ?? node.end }),
      test,
      step,
    };
  const initializer = field(node, 'initializer');
  if (!initializer || initializer.type === 'declaration')
    return { setup: initializer && lowerStatement(context, initializer), test, step };
  const expression = lowerExpression(context, initializer);
  return { setup: { kind: 'evaluate', span: expression.span, expression }, test, step };
}

function lowerSwitch(context: Lowering, node: SyntaxNode): Statement {
  const span = spanOf(context, node);
  const { setup, test } = lowerCondition(context, node);
  const before: Statement[] = setup ? [setup] : [];
  const cases: { label?: Expression; statements: Statement[] }[] = [];
  for (const child of field(node, 'body')?.children ?? []) {
    if (child.type === 'case_statement') {
      const { label, statements } = lowerCase(context, child);
      cases.push({ label, statements: [...statements] });
    } else (cases.at(-1)?.statements ?? before).push(...lowerStatements(context, [child]));
  }
  const statement: Statement = { kind: 'switch', span, value: test, cases };
  return before.length > 0 ? { kind: 'block', span, statements: [...before, statement] } : statement;
}

function lowerCase(context: Lowering, node: SyntaxNode): SwitchCase {
  const label = field(node, 'value');
  const statements = lowerStatements(
    context,
    node.children.filter((child) => child !== label),
  );
  return { label: label && lowerExpression(context, label), statements };
}
