import { type FetchFact, History, type Quantity, type Sample, type TextureFact } from '../flow/facts';
import { type Polynomial, type Term } from '../flow/polynomial';
import { isIntegerType } from '../flow/types';
import type { Expression } from '../syntax/ir';
import { walk } from '../syntax/walk';
import { inTexels, isNormalized, positionAxes, sizeOn, effectiveMode } from './coordinates';
import { type Edits, extend, fix, replace, surround, withoutParentheses, written } from './edits';
import { type Report, type Rule, type RuleInput, nameAt, quote, setAt } from './rule';

/** `corner`: between two texels. `nextCorner`: `x + 1.0f`, which may be meant. `endpoints`: i / (n - 1). */
type Miss = 'corner' | 'nextCorner' | 'endpoints';

const maxCompared = 32;

/** A stride of two or more with an offset, as in `2 * x + 1`, averages neighbours on purpose. */
function isDownsampling(position: Polynomial): boolean {
  const threadSteps = position.varyingTerms.filter(({ symbols }) => symbols.some(({ role }) => role === 'thread'));
  const steps = threadSteps.length > 0 ? threadSteps : position.varyingTerms;
  if (
    steps.length === 0 ||
    steps.some(({ coefficient, symbols }) => symbols.length === 1 && Math.abs(coefficient) === 1)
  )
    return false;
  return (
    position.constant !== 0 ||
    position.varyingTerms.length < position.terms.length ||
    position.terms.every(({ symbols }) => symbols.length > 1)
  );
}

function missOn(sample: Sample, axis: number): Miss | undefined {
  const { texture } = sample;
  const [quantity, position] = [sample.operands[axis], inTexels(sample, axis)];
  if (!texture || !quantity || !position || quantity.history & History.fraction) return undefined;
  const isFromIndex = isIntegerType(quantity.type) || quantity.history & History.index || position.value === undefined;
  const size = sizeOn(texture, axis);
  const edge = effectiveMode(texture, axis);
  const hasOneTexel = size?.value === 1 && edge !== 'border';
  if (!isFromIndex || hasOneTexel || (position.value === 0 && edge !== 'border' && edge !== 'wrap')) return undefined;
  if (position.isWhole) {
    if (quantity.history & History.doubled && position.value !== undefined && position.value % 2 === 1)
      return undefined;
    // A whole number in normalized coordinates is a fault of another kind.
    if (isDownsampling(position) || (isNormalized(texture) && quantity.amount.isWhole)) return undefined;
    return quantity.history & History.floatOffset && position.constant === 1 ? 'nextCorner' : 'corner';
  }
  const knot = isNormalized(texture) && size && quantity.amount.timesCancelling(size.plus(-1));
  return knot && knot.isWhole && !quantity.amount.isWhole && !isDownsampling(knot) && !position.plus(-0.5).isWhole
    ? 'endpoints'
    : undefined;
}

/** A kernel that reads a texel at its centre and at its edge too knows the difference, as on a staggered grid. */
function readsEdgesOnPurpose({ launch }: FetchFact, texture: TextureFact, axis: number): boolean {
  const reads = (launch?.fetches ?? [])
    .flatMap(({ samples, operands }) => samples.map(({ fact }) => ({ ...fact, written: operands[axis] })))
    .filter((each) => each.texture?.sampler === texture.sampler)
    .slice(0, maxCompared);
  const isEdgeOf = (edge: Sample, middle: (typeof reads)[number]): boolean => {
    // `x + 1` beside `x + 0.5f` is more likely a neighbour that lost its half.
    const isBefore = middle.written?.kind === 'binary' && middle.written.operator === '-';
    const centre = inTexels(edge, axis)?.plus(isBefore ? -0.5 : 0.5);
    return edge.operands.every((operand, index) =>
      index === axis ? centre?.equals(inTexels(middle, axis)) : operand?.amount.equals(middle.operands[index]?.amount),
    );
  };
  return reads.some((edge) => missOn(edge, axis) && reads.some((middle) => isEdgeOf(edge, middle)));
}

/** Loops over the four corners of the thread's own texel make a centred blur. */
function circlesOneTexel({ operands }: Sample, axes: readonly number[]): boolean {
  const isSide = ({ coefficient, symbols: [symbol, ...others] }: Term): boolean =>
    coefficient === 1 && others.length === 0 && symbol?.role === 'counter' && symbol.max === 1;
  return (
    axes.length > 1 &&
    axes.every((axis) => operands[axis]!.amount.terms.some(isSide) && !(operands[axis]!.history & History.truncated))
  );
}

function addHalf(expression: Expression, needsParentheses: boolean): Edits {
  if (!needsParentheses) return extend(expression, '+', '0.5f');
  if (expression.kind === 'parentheses') return extend(expression.inner, '+', '0.5f');
  return surround(expression.span, '(', ' + 0.5f)');
}

function dropMinusOne({ sources }: RuleInput, divisor: Expression): Edits {
  const edits: Edits[number][] = [];
  walk(divisor, (node) => {
    const text =
      node.kind === 'binary' &&
      node.operator === '-' &&
      node.right.kind === 'number' &&
      node.right.value === 1 &&
      written(sources, node.left.span);
    if (text) edits.push(replace(node.span, text));
  });
  return edits.length === 1 ? edits : [undefined];
}

const isReciprocal = ({ span }: Expression): boolean =>
  /inv|rcp|recip|texel_?size|^\(\s*1(\.0?f?)?\s*\//i.test(span.text());

/** In normalized coordinates the half belongs before the division, wherever that is. */
function centre(
  input: RuleInput,
  at: Expression | undefined,
  quantity: Quantity,
  miss: Miss,
  normalized: boolean,
): Edits {
  if (!normalized) return at ? addHalf(at, false) : [undefined];
  const division = [at, quantity.origin?.expression]
    .map((each) => each && withoutParentheses(each))
    .find((each) => each?.kind === 'binary');
  const scaled =
    division?.kind === 'binary' && division.operator === '*' && miss !== 'endpoints'
      ? [division.left, division.right].filter(isReciprocal)
      : [];
  if (division?.kind === 'binary' && scaled.length === 1)
    return addHalf(scaled[0] === division.left ? division.right : division.left, true);
  if (division?.kind !== 'binary' || division.operator !== '/') return [undefined];
  return [...addHalf(division.left, true), ...(miss === 'endpoints' ? dropMinusOne(input, division.right) : [])];
}

function fixAxis(input: RuleInput, fetch: FetchFact, sample: Sample, axis: number, miss: Miss): Edits {
  const quantity = sample.operands[axis]!;
  // A helper that other callers give centres must stay as it is; then the half goes where this caller made its coordinate.
  const isCentredElsewhere = input.fetches.some(
    (other) =>
      other.call === fetch.call &&
      other.samples.some(
        ({ fact }) =>
          fact.operands[axis] && !(inTexels(fact, axis) ?? fact.operands[axis].amount).isWhole && !missOn(fact, axis),
      ),
  );
  const origin = isIntegerType(quantity.type) ? undefined : quantity.origin?.expression;
  return centre(
    input,
    isCentredElsewhere ? origin : fetch.operands[axis],
    quantity,
    miss,
    !!isNormalized(sample.texture!),
  );
}

function report(input: RuleInput, fetch: FetchFact): Report | undefined {
  const axes = fetch.fetch.variant === 'gather' ? [] : positionAxes(fetch);
  const isLinear = ({ texture }: Sample): boolean =>
    texture?.sampler.filter.value === 'linear' && texture.resource.value !== 'linear';
  const readsBaseLevel = ({ texture, operands }: Sample): boolean =>
    texture?.resource.value !== 'mipmapped' ||
    fetch.fetch.variant === 'plain' ||
    operands[axes.length]?.amount.value === 0;
  const samples = fetch.samples.map(({ fact }) => fact);
  const linear = samples.filter((sample) => isLinear(sample) && readsBaseLevel(sample));
  const [sample] = linear;
  const missed = axes.filter((axis) => linear.every((each) => missOn(each, axis)));
  if (!sample?.texture || missed.length === 0 || fetch.samples[0]?.mayBeDead) return undefined;
  const misses = missed.map((axis) => missOn(sample, axis)!);
  const mayBePoint = samples.some(
    (each) =>
      !isLinear(each) &&
      (!each.texture || missed.every((axis) => each.operands[axis]?.amount.equals(sample.operands[axis]?.amount))),
  );
  const names = missed.map((axis) => quote(fetch.operands[axis]!)).join(', ');
  const filter = `${nameAt(fetch)} ${mayBePoint ? 'may filter' : 'filters'} linearly${input.cite(setAt(sample.texture.sampler.filter))}`;
  const are = missed.length > 1 ? 'are whole numbers' : 'is a whole number';
  const message = misses.includes('endpoints')
    ? `Misses the texel centres: ${filter}, and ${names} runs as i / (n - 1), where the centres lie at (i + 0.5) / n.`
    : `Reads halfway between ${['two', 'four', 'eight'][missed.length - 1]} texels: ${filter}, and ${names} ${are}${isNormalized(sample.texture) ? ' of texels' : ''}.`;
  const mayBeMeant =
    circlesOneTexel(sample, missed) ||
    missed.every((axis, index) => misses[index] === 'nextCorner' || readsEdgesOnPurpose(fetch, sample.texture!, axis));
  return {
    severity: mayBePoint || mayBeMeant ? 'hint' : 'warning',
    at: fetch.call.span,
    message,
    evidence: [
      [setAt(sample.texture.sampler.filter), 'linear filtering is set here'],
      [sample.texture.call.span, 'created here'],
      [fetch.launch?.call?.span, 'passed to the kernel here'],
      ...missed.map((axis) => [setAt(sample.operands[axis]), 'the coordinate is computed here'] as const),
    ],
    fixes: () => [
      fix(
        'Add 0.5f to sample texel centres',
        'unsafe',
        missed.flatMap((axis, index) => fixAxis(input, fetch, sample, axis, misses[index]!)),
      ),
    ],
  };
}

export const missingHalfTexel: Rule = {
  id: 'missing-half-texel',
  check: (input) => input.fetches.flatMap((fetch) => report(input, fetch) ?? []),
};
