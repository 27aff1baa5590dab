// The #if conditions under which a piece of source is compiled.
import type { ConditionalArm } from '../syntax/ir';
import { lex } from '../syntax/lexer';
import type { Location } from '../syntax/location';
import { agreed, distinct } from './collections';
import { covers, type FileText } from './file-text';

/** A preprocessor expression, with `!` before it where it must be false: `defined(A)`, `!(B > 1)`. */
export type Condition = string;

function negated(condition: Condition): Condition {
  return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
}

/** The arm's own condition, after the negated conditions of the arms before it in its group. */
function conditionsOfArm({ conditions }: ConditionalArm): Condition[] {
  return conditions.flatMap(({ directive, text }, index) => {
    if (directive === 'else') return [];
    const condition = conditionOf(
      directive,
      lex(text).map((token) => token.text),
    );
    return [index < conditions.length - 1 ? negated(condition) : condition];
  });
}

function conditionOf(directive: string, operand: readonly string[]): Condition {
  if (directive.endsWith('def')) return `${directive.endsWith('ndef') ? '!' : ''}defined(${operand[0]})`;
  const words = operand.filter((word) => word !== '(' && word !== ')');
  if (words.length === 2 && words[0] === 'defined') return `defined(${words[1]})`;
  if (words.length === 3 && words[0] === '!' && words[1] === 'defined') return `!defined(${words[2]})`;
  return operand.length === 1 ? operand[0]! : `(${operand.join(' ')})`;
}

export function armsAround(text: FileText, offset: number): ConditionalArm[] {
  return text.arms.filter((arm) => covers(arm.at, offset));
}

export function conditionsAt(text: FileText, { start }: Location): Condition[] {
  const arms = armsAround(text, start).filter(({ isIncludeGuard }) => !isIncludeGuard);
  // `#ifndef X` around a `#define X` no longer holds afterwards, so it cannot be tested again.
  const isSpent = (arm: ConditionalArm, condition: Condition): boolean =>
    text.macros.some(({ name, at }) => covers(arm.at, at.start) && condition === `!defined(${name.text})`);
  return arms.flatMap((arm) => conditionsOfArm(arm).filter((condition) => !isSpent(arm, condition)));
}

export function contradict(some: readonly Condition[], others: readonly Condition[]): boolean {
  return some.some((condition) => others.includes(negated(condition)));
}

/** Merges alternatives that differ only in the truth of one condition. */
function merged(alternatives: readonly Condition[][]): readonly Condition[][] {
  for (const one of alternatives) {
    for (const other of alternatives) {
      const own = agreed(one.filter((condition) => !other.includes(condition)));
      const isOpposite = own && other.includes(negated(own));
      if (isOpposite && other.every((condition) => condition === negated(own) || one.includes(condition))) {
        return merged(alternatives.map((each) => (each === one ? one.filter((kept) => kept !== own) : each)));
      }
    }
  }
  return alternatives;
}

/** The directive that tests for any of `alternatives` where `given` holds. Empty where one of them always does. */
export function guardFor(alternatives: readonly (readonly Condition[])[], given: readonly Condition[]): string {
  const open = merged(alternatives.map((all) => distinct(all).filter((condition) => !given.includes(condition))));
  if (open.some((all) => all.length === 0)) return '';
  const expression = distinct(open.map((all) => all.join(' && '))).join(' || ');
  const [, not, macro] = /^(!?)defined\((\w+)\)$/.exec(expression) ?? [];
  return macro ? `#if${not ? 'n' : ''}def ${macro}` : `#if ${expression}`;
}
