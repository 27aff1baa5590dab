import { macroLike } from '../dialect';
import type { Span } from '../ir';
import type { Lexeme } from '../lexer';
import { lastAtOrBefore } from '../lines';
import type { Range } from '../location';
import { Masked, type MaskOptions } from './mask';
import { tokensToParse, type TokenList } from './token-list';
import { parseBlock, parseDeclarations, type ParseResult } from './tree';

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

const repairAttempts = 6;

export function parseFragment(origin: Origin, range: Range, options: MaskOptions): Fragment | undefined {
  const tokens = tokensToParse(origin.text, range, options.bodies);
  const fragment = tokens && parseWithRepairs(tokens, options);
  if (fragment) origin.reportErrors(fragment.errors);
  if (!fragment || fragment.tooLarge) origin.reportTooLarge(fragment?.tooLarge ?? range);
  return fragment;
}

/** Headers that we lack define macros such as `DLL_EXPORT`. Leaves out those whose absence makes the code parse. */
function parseWithRepairs(list: TokenList, options: MaskOptions): Fragment {
  const { tokens } = list;
  const parse = options.bodies ? parseDeclarations : parseBlock;
  const attempt = (unknownMacros: ReadonlySet<number>): Fragment => {
    const masked = new Masked(list, { ...options, unknownMacros });
    return { ...parse(masked.result), masked };
  };
  let dropped = new Set<number>();
  let best = attempt(dropped);
  if (best.errors.length === 0 || best.tooLarge) return best;
  const errorStarts = best.errors.map((error) => error.start).sort((a, b) => a - b);
  const distance = ({ start }: Lexeme): number => {
    const index = lastAtOrBefore(errorStarts, start);
    return Math.min(Math.abs(start - errorStarts[index]!), (errorStarts[index + 1] ?? Infinity) - start);
  };
  const isSuspect = options.bodies ? isSuspectInOutline : isSuspectInBody;
  const suspects = tokens
    .filter((token, at) => token.kind === 'word' && macroLike.test(token.text) && isSuspect(tokens, at))
    .sort((a, b) => distance(a) - distance(b));
  for (const names of repairCandidates(suspects)) {
    const more = suspects.filter((token) => names.includes(token.text)).map((token) => token.start);
    const trial = new Set([...dropped, ...more]);
    const repaired = trial.size > dropped.size ? attempt(trial) : undefined;
    if (repaired && damage(repaired) < damage(best)) [best, dropped] = [repaired, trial];
    if (best.errors.length === 0) break;
  }
  return best;
}

/** Each name alone, then the first few together. */
function repairCandidates(suspects: readonly Lexeme[]): string[][] {
  const names = [...new Set(suspects.map((token) => token.text))].slice(0, repairAttempts);
  return [...names.map((name) => [name]), ...[2, 3].map((count) => names.slice(0, count))];
}

function damage({ errors }: ParseResult): number {
  return errors.reduce((sum, error) => sum + 1 + Math.min(error.end - error.start, 100) / 1000, 0);
}

/** Before another word, with or without arguments, or after a function's parameters. */
function isSuspectInOutline(tokens: readonly Lexeme[], at: number): boolean {
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  if (!after || after.kind === 'word' || after.text === '~') return true;
  if (after.text === '(') return before?.kind === 'word' || /^[;{}:>)]?$/.test(before?.text ?? '');
  return /^(?:\)|const)$/.test(before?.text ?? '') && /^[;{:=]$/.test(after.text);
}

/** As in `UNROLL for (` and `SHARED float tile`. Never a call, whose arguments may be real code. */
function isSuspectInBody(tokens: readonly Lexeme[], at: number): boolean {
  const [first, second] = [tokens[at + 1], tokens[at + 2]];
  return first?.kind === 'word' && (second?.kind === 'word' || /^(?:for|while|if|do)$/.test(first.text));
}
