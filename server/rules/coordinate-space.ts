import { type FetchFact, History, type Sample, type TextureFact } from '../flow/facts';
import { type Polynomial, isWholeNumber } from '../flow/polynomial';
import { isIntegerType } from '../flow/types';
import { isNormalized, isOwnIndex, positionAxes, rangeIn, sizeOn } from './coordinates';
import { extend, fix, surround } from './edits';
import { type Report, type Rule, type RuleInput, fetchesOf, nameAt, proven, quote, setAt } from './rule';
import { setNormalizedCoords } from './sampler-edits';

type Slip = 'texels' | 'division' | 'unit';

/** A kernel tests its indexes against the image's size first. */
const maxLimits = 6;

/** Past this, a normalized coordinate is more than a filter's reach off the texture. */
const clearlyOutside = 1.75;

function givesTexels(fetch: FetchFact, { operands }: Sample, texture: TextureFact, axis: number): Slip | undefined {
  const { amount, history, division, type } = operands[axis]!;
  if (division && amount.isWhole) return 'division';
  const mode = texture.sampler.address[axis]?.value;
  const repeats = mode !== 'clamp' && mode !== 'border';
  const [, high] = rangeIn(fetch.launch, amount);
  if (high < clearlyOutside) return undefined;
  // Where the texture repeats, a step with a fraction tiles it.
  const isWhole = ({ coefficient, symbols }: Polynomial['terms'][number]): boolean =>
    (!repeats || isWholeNumber(coefficient)) &&
    Math.abs(coefficient) >= 1 &&
    symbols.every(({ isInteger }) => isInteger);
  if (amount.value !== undefined)
    return (history & History.index || isIntegerType(type)) && (!repeats || Number.isInteger(2 * amount.value))
      ? 'texels'
      : undefined;
  const steps = amount.varyingTerms;
  const followsThreads = steps.some(({ symbols }) => symbols.some(({ role }) => role === 'thread'));
  if (amount.terms.every(isWhole) || (followsThreads && steps.every(isWhole))) return 'texels';
  const size = sizeOn(texture, axis)?.value;
  return !repeats &&
    steps.length === amount.terms.length &&
    size &&
    Number.isFinite(high) &&
    high >= Math.max(3, size / 2)
    ? 'texels'
    : undefined;
}

/** On two texels, the range from 0 to 1 is a fair share. */
const isTiny = (texture: TextureFact, axis: number): boolean => (sizeOn(texture, axis)?.value ?? Infinity) <= 2;

function givesUnitRange(fetch: FetchFact, { operands }: Sample, texture: TextureFact, axis: number): Slip | undefined {
  const { amount } = operands[axis]!;
  const size = sizeOn(texture, axis);
  if (amount.value !== undefined || amount.isWhole || amount.plus(-0.5).isWhole || isTiny(texture, axis))
    return undefined;
  const [low, high] = rangeIn(fetch.launch, amount);
  if (low >= 0 && low < 0.3 && high > 0.7 && high <= 1.001) return 'unit';
  if (amount.varyingTerms.length === 0 || amount.terms.length > amount.varyingTerms.length + 2) return undefined;
  // An index that is divided by its own limit, or by the texture's size.
  const limits = (fetch.launch?.limits.slice(0, maxLimits) ?? [])
    .filter(([index]) => isOwnIndex(index))
    .map(([, limit]) => limit);
  const divisors = [size, ...limits].flatMap((limit) =>
    limit && (limit.value === undefined || (limit.value >= 32 && high === Infinity)) ? [limit, limit.plus(-1)] : [],
  );
  const undoes = (divisor: Polynomial): boolean => {
    const index = amount.timesCancelling(divisor);
    return isOwnIndex(index) && index.terms.some(({ coefficient }) => Math.abs(coefficient - 1) < 1e-6);
  };
  return divisors.some(undoes) ? 'unit' : undefined;
}

function slipOf(fetch: FetchFact, sample: Sample): { slip: Slip; axes: number[] } | undefined {
  const { texture, operands } = sample;
  const normalized = texture && isNormalized(texture);
  if (!texture || normalized === undefined || texture.resource.value === 'linear') return undefined;
  const axes = positionAxes(fetch).filter((axis) => operands[axis] && sizeOn(texture, axis)?.value !== 1);
  const slips = axes.map((axis) => (normalized ? givesTexels : givesUnitRange)(fetch, sample, texture, axis));
  const slip = slips.find((each) => each);
  const isScaledIndex = (amount: Polynomial): boolean =>
    amount.varyingTerms.some(({ coefficient }) => Math.abs(coefficient) < 1);
  // A small launch may stay within one texel on one axis while it covers the other.
  const isContradicted =
    slip === 'unit' &&
    axes.some((axis, index) => !slips[index] && !isTiny(texture, axis) && isScaledIndex(operands[axis]!.amount));
  return slip && !isContradicted ? { slip, axes: axes.filter((_, index) => slips[index] === slip) } : undefined;
}

function report(input: RuleInput, fetch: FetchFact, sample: Sample): Report | undefined {
  const found = slipOf(fetch, sample);
  const { texture } = sample;
  if (!found || !texture) return undefined;
  const { slip, axes } = found;
  const names = axes.map((axis) => quote(fetch.operands[axis]!)).join(', ');
  const modeAt = setAt(texture.sampler.normalizedCoords);
  const takes = `${nameAt(fetch)} takes ${slip === 'unit' ? 'coordinates in texels' : 'normalized coordinates'}${input.cite(modeAt ?? texture.call.span)}`;
  const messages = {
    texels: `Reads far outside the texture: ${takes}, but gets ${names} in texels.`,
    division: `Reads only the texture's edge: ${takes}, but an integer division makes ${names} whole.`,
    unit: `Reads only the first texel: ${takes}, but gets ${names} between 0 and 1.`,
  };
  const divisions = axes.map((axis) => sample.operands[axis]?.division);
  const allAgree = fetchesOf(input, texture).every((other) =>
    other.samples.every(({ fact }) => {
      const own = slipOf(other, fact);
      const isPlaced = (axis: number): boolean =>
        !own?.axes.includes(axis) && !isTiny(texture, axis) && fact.operands[axis]?.amount.value === undefined;
      return own?.slip === slip && !positionAxes(other).some(isPlaced);
    }),
  );
  const halves = divisions.flatMap((division) =>
    division?.kind !== 'binary'
      ? [undefined]
      : division.left.kind === 'parentheses'
        ? extend(division.left.inner, '+', '0.5f')
        : surround(division.left.span, '(', ' + 0.5f)'),
  );
  const canSwitch = allAgree && texture.resource.value !== 'mipmapped';
  return {
    severity: 'warning',
    at: fetch.call.span,
    message: messages[slip],
    evidence: [
      [modeAt, 'the coordinate mode is set here'],
      [texture.call.span, 'created here'],
      ...divisions.map((division) => [division?.span, 'both sides are integers'] as const),
    ],
    fixes: () => [
      slip === 'division'
        ? fix('Divide as floats, from the texel centre', 'unsafe', halves)
        : fix(
            `Turn normalized coordinates ${slip === 'unit' ? 'on' : 'off'}`,
            'unsafe',
            canSwitch ? setNormalizedCoords(input, texture, slip === 'unit') : [],
          ),
    ],
  };
}

export const coordinateSpace: Rule = {
  id: 'coordinate-space',
  check: (input) =>
    input.fetches.flatMap((fetch) => {
      // Where the coordinate has several forms, one in the right space shows that the author knows which it takes.
      const isSlipOnItsTexture = (sample: Sample): boolean =>
        fetch.samples.every(({ fact }) => fact.texture !== sample.texture || slipOf(fetch, fact));
      return (
        proven(
          fetch.samples,
          (sample) => slipOf(fetch, sample) && isSlipOnItsTexture(sample) && report(input, fetch, sample),
        ) ?? []
      );
    }),
};
