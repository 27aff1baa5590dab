import type { Span } from '../ir';
import type { Lexeme } from '../lexer';
import type { Range } from '../preprocess/expand-file';
import { Masked, tokensToParse, type MaskOptions } from './mask';
import { parse, type ParseResult } from '../parser';

/** The text of one top-level declaration, as lowering sees it. */
export interface Origin {
  readonly file: string;
  readonly namespaces: readonly string[];
  readonly text: string;
  readonly bodies: readonly Range[];
  span(start: number, end: number): Span;
  reportErrors(errors: readonly Range[]): void;
  reportTooLarge(range: Range): void;
}

/** A parsed part of a declaration: its outline, one function body or one argument list. */
export interface Fragment extends ParseResult {
  readonly masked: Masked;
}

const macroLike = /^(?:_*[A-Z][A-Z\d_]+|_\w+_)$/;
const startsStatement = /^[;{}:]?$/;
const repairAttempts = 6;

export function parseFragment(origin: Origin, range: Range, options: MaskOptions): Fragment | undefined {
  const tokens = tokensToParse(origin.text, range, options.bodies);
  const fragment = tokens && parseWithRepairs(tokens, options);
  if (fragment) origin.reportErrors(fragment.errors);
  else origin.reportTooLarge(range);
  return fragment;
}

/** Headers that we lack define macros such as `DLL_EXPORT`. Leaves out those whose absence makes the code parse. */
function parseWithRepairs(tokens: readonly Lexeme[], options: MaskOptions): Fragment | undefined {
  const attempt = (unknownMacros: ReadonlySet<number>): Fragment | undefined => {
    const masked = new Masked(tokens, { ...options, unknownMacros });
    const result = parse(masked);
    return result && { ...result, masked };
  };
  let dropped = new Set<number>();
  let best = attempt(dropped);
  if (!best || best.errors.length === 0) return best;
  const suspects = suspectedMacros(tokens);
  for (const names of repairCandidates(suspects)) {
    const more = suspects.filter((token) => names.includes(token.text)).map((token) => token.start);
    const trial = new Set([...dropped, ...more]);
    const repaired = trial.size > dropped.size ? attempt(trial) : undefined;
    if (repaired && damage(repaired) < damage(best)) [best, dropped] = [repaired, trial];
    if (best.errors.length === 0) break;
  }
  return best;
}

/** Each name alone, then the leading ones together. */
function repairCandidates(suspects: readonly Lexeme[]): string[][] {
  const names = [...new Set(suspects.map((token) => token.text))].slice(0, repairAttempts);
  return [...names.map((name) => [name]), ...[2, 3].map((count) => names.slice(0, count))];
}

function damage({ errors }: ParseResult): number {
  return errors.reduce((sum, error) => sum + 1 + Math.min(error.end - error.start, 100) / 1000, 0);
}

/** Macro-like words that are followed, after any arguments, by another word, or that qualify a function. */
function suspectedMacros(tokens: readonly Lexeme[]): Lexeme[] {
  return tokens.filter((token, at) => {
    if (token.kind !== 'word' || !macroLike.test(token.text)) return false;
    const [before, after] = [tokens[at - 1], tokens[at + 1]];
    if (after?.kind === 'word' || after?.text === '~') return true;
    if (after?.text === '(') return before?.kind === 'word' || /^[;{}:>)]?$/.test(before?.text ?? '');
    return (before?.text === ')' || before?.text === 'const') && startsStatement.test(after?.text ?? '');
  });
}
