// The pieces that fixes are made of. Each is undefined where its text cannot be mapped out of a macro.
import type { Expression, Sources, Span } from '../syntax/ir';
import type { TextEdit } from '../syntax/location';
import type { Fix } from './finding';

export type Edits = readonly (TextEdit | undefined)[];

/** No fix at all where one of its edits is missing. */
export function fix(title: string, safety: 'safe' | 'unsafe', edits: Edits): Fix | undefined {
  const complete = edits.filter((edit) => edit !== undefined);
  return complete.length > 0 && complete.length === edits.length
    ? { title, safe: safety === 'safe', edits: () => complete }
    : undefined;
}

export function replace(span: Span | undefined, text: string): TextEdit | undefined {
  const at = span?.editable();
  return at && { ...at, text };
}

export function surround(span: Span | undefined, before: string, after: string): Edits {
  const at = span?.editable();
  if (!at) return [undefined];
  return [
    { ...at, end: at.start, text: before },
    { ...at, start: at.end, text: after },
  ].filter(({ text }) => text !== '');
}

/** The text as the user wrote it, macros and all. */
export function written(sources: Sources, span: Span | undefined): string | undefined {
  const at = span?.editable();
  return at && sources.source(at.file)?.text.slice(at.start, at.end);
}

export function withoutParentheses(expression: Expression): Expression {
  return expression.kind === 'parentheses' ? withoutParentheses(expression.inner) : expression;
}

/** Of `a = b = value`, the value. */
export function assignedValue(expression: Expression): Expression {
  return expression.kind === 'assignment' && expression.operator === '=' ? assignedValue(expression.value) : expression;
}

type Operator = '+' | '*' | '/' | '|';

export function bindsLooserThan(expression: Expression, operator: Operator): boolean {
  const tighter = operator === '|' ? ['|'] : operator === '+' ? ['+', '-', '*', '/', '%'] : ['*', '/', '%'];
  return (
    expression.kind === 'conditional' ||
    expression.kind === 'assignment' ||
    (expression.kind === 'binary' && !tighter.includes(expression.operator))
  );
}

/** `expression operator operand`, with parentheses where they are needed. */
export function extend(expression: Expression | undefined, operator: Operator, operand: string): Edits {
  const isLoose = expression && bindsLooserThan(expression, operator);
  return surround(expression?.span, isLoose ? '(' : '', `${isLoose ? ')' : ''} ${operator} ${operand}`);
}

interface Line {
  readonly start: number;
  readonly indentation: string;
  readonly lineEnd: string;
  /** Whether only white space stands before the offset. */
  readonly isFirst: boolean;
}

export function lineAround(text: string, offset: number): Line {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const before = text.slice(start, offset);
  const lineBreak = text.indexOf('\n', Math.max(0, start - 1));
  const indentation = /^[ \t]*/.exec(before)![0];
  return { start, indentation, lineEnd: text[lineBreak - 1] === '\r' ? '\r\n' : '\n', isFirst: indentation === before };
}

/** Undefined where the statement is the unbraced body of another, which a second statement would break. */
export function insertBefore(sources: Sources, statement: Span | undefined, code: string): TextEdit | undefined {
  const at = statement?.shown();
  const text = at && sources.source(at.file)?.text;
  if (!at || !text || !followsStatement(text, at.start)) return undefined;
  const { indentation, lineEnd, isFirst } = lineAround(text, at.start);
  return { ...at, end: at.start, text: code + (isFirst ? lineEnd + indentation : ' ') };
}

function followsStatement(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - 2000), offset).replace(/\/\/.*|\/\*[^]*?\*\/|^\s*#.*/gm, '');
  return /[;{}]\s*$/.test(before);
}

export function insertAfter(sources: Sources, statement: Span | undefined, code: string): TextEdit | undefined {
  const at = statement?.shown();
  const text = at && sources.source(at.file)?.text;
  if (!at || !text) return undefined;
  const { indentation, lineEnd } = lineAround(text, at.start);
  const [rest = '', comment] =
    /^[ \t]*;?(?:[ \t]*(\/\/[^\r\n]*)?(?=\r?\n)|)/.exec(text.slice(at.end, at.end + 400)) ?? [];
  const end = at.end + rest.length;
  const endsLine = comment !== undefined || /[\r\n]/.test(text[end] ?? '');
  return { ...at, start: end, end, text: (endsLine ? lineEnd + indentation : ' ') + code };
}

/** Takes the statement's line too, where it stands alone on it. */
export function remove(sources: Sources, statement: Span | undefined): TextEdit | undefined {
  const at = statement?.editable();
  const text = at && sources.source(at.file)?.text;
  if (!at || !text || !followsStatement(text, at.start)) return undefined;
  const { start, isFirst } = lineAround(text, at.start);
  const trailing = isFirst ? /^[ \t]*\r?\n/.exec(text.slice(at.end, at.end + 400))?.[0] : undefined;
  return trailing ? { ...at, start, end: at.end + trailing.length, text: '' } : { ...at, text: '' };
}
