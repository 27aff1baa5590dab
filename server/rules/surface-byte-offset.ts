import { isSurfaceAccess } from '../../model/fetch-functions';
import type { FetchFact, Quantity, Sample } from '../flow/facts';
import type { Term } from '../flow/polynomial';
import { sizeOf } from '../flow/types';
import { extend, fix, replace } from './edits';
import { type Report, type Rule, quote, typeIn, unanimous } from './rule';

/** An index that takes every whole value, not one that an operation may have left a multiple of something. */
function countsByOne({ symbols: [symbol, ...others] }: Term): boolean {
  if (!symbol?.role || others.length > 0) return false;
  return symbol.operation?.operands[0]?.terms.some((inner) => inner.coefficient === 1 && countsByOne(inner)) ?? true;
}

function isMisaligned({ amount, sizeFactor }: Quantity, bytes: number): boolean {
  if (amount.value !== undefined) return amount.value % bytes !== 0 && sizeFactor !== bytes;
  const isOffByConstant =
    amount.constant % bytes !== 0 && amount.terms.every(({ coefficient }) => coefficient % bytes === 0);
  return isOffByConstant || amount.terms.some((term) => countsByOne(term) && term.coefficient % bytes !== 0);
}

function report(fetch: FetchFact, { operands: [x, y] }: Sample): Report | undefined {
  const bytes = sizeOf(fetch.type);
  const [xAt, yAt] = fetch.operands;
  if (!bytes || !x || !xAt) return undefined;
  const size = `sizeof(${typeIn(fetch.bindings, fetch.type.name)})`;
  if (isMisaligned(x, bytes)) {
    const countsTexels =
      !x.sizeFactor &&
      (x.amount.value !== undefined || x.amount.terms.some(({ coefficient }) => Math.abs(coefficient) === 1));
    const isWrongSize =
      xAt.kind === 'binary' && xAt.operator === '*' && (xAt.right.kind === 'sizeof' || xAt.right.kind === 'number');
    return {
      severity: 'error',
      at: fetch.call.span,
      message: `Faults with a misaligned address: a surface takes x in bytes, and ${quote(xAt)} is no multiple of the ${bytes} bytes of ${quote(fetch.type.name)}.`,
      fixes: () => [
        fix(
          `Give x in bytes, with ${size}`,
          'unsafe',
          countsTexels ? extend(xAt, '*', size) : isWrongSize ? [replace(xAt.right.span, size)] : [],
        ),
      ],
    };
  }
  if (fetch.fetch.axes === 1 || !yAt || bytes === 1 || y?.sizeFactor !== bytes) return undefined;
  return {
    severity: 'warning',
    at: fetch.call.span,
    message: `Skips rows: a surface takes only x in bytes, but ${quote(yAt)} is scaled too.`,
  };
}

export const surfaceByteOffset: Rule = {
  id: 'surface-byte-offset',
  check: (input) =>
    input.fetches.flatMap(
      (fetch) => (isSurfaceAccess(fetch.fetch) && unanimous(fetch.samples, (sample) => report(fetch, sample))) || [],
    ),
};
