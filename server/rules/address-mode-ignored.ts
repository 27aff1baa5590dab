import { effectiveAddress } from '../../model/sampler';
import { spelling } from '../flow/cuda/declarations';
import { type FetchFact, History, type Sample, type TextureFact } from '../flow/facts';
import { isOwnIndex, positionAxes, staysInside, axesOf, rangeIn, sizeOn } from './coordinates';
import { type Edits, assignedValue, extend, fix, replace, written, bindsLooserThan, surround } from './edits';
import { type Report, type Rule, type RuleInput, fetchesOf, forCreations, quote, setAt } from './rule';
import { setNormalizedCoords } from './sampler-edits';

/** A texture this small, read by a launch of unknown size, is a pattern. */
const largestTile = 16;

function ignoredAxes(texture: TextureFact): number[] {
  const { sampler, resource } = texture;
  const normalized = resource.value !== 'linear' && sampler.normalizedCoords.value !== false;
  // A zeroed descriptor says wrap too, but only a named mode was asked for.
  return axesOf(texture).filter((axis) => {
    const { value, literal } = sampler.address[axis]!;
    return value && literal?.kind === 'name' && effectiveAddress(value, normalized) !== value;
  });
}

function mayLeave(fetch: FetchFact, sample: Sample, axis: number): boolean {
  const quantity = sample.operands[axis];
  if (axis >= fetch.fetch.axes || (quantity && quantity.history & History.confined)) return false;
  if (quantity && isOwnIndex(quantity.amount)) {
    const [, high] = rangeIn(fetch.launch, quantity.amount);
    const size = sample.texture && sizeOn(sample.texture, axis)?.value;
    // A launch that merely rounds the size up to whole blocks is no tiling.
    return !!size && (Number.isFinite(high) ? high >= 2 * size - 1 : size <= largestTile);
  }
  if (fetch.fetch.variant !== 'index') return !staysInside(fetch, sample, axis);
  // An index into linear memory is mostly looked up or computed; only a shifted one suggests wrapping.
  return !!quantity && quantity.amount.constant !== 0 && isOwnIndex(quantity.amount.plus(-quantity.amount.constant));
}

function normalizeFetches(input: RuleInput, texture: TextureFact, fetches: readonly FetchFact[]): Edits {
  const sites = new Map(fetches.map((fetch) => [fetch.call, fetch]));
  const isShared = input.fetches.some((fetch) => sites.has(fetch.call) && !fetches.includes(fetch));
  if (isShared || fetches.length === 0 || texture.resource.value === 'linear') return [undefined];
  const divisions = [...sites.values()].flatMap((fetch) =>
    positionAxes(fetch).flatMap((axis) => {
      const size = texture.size[axis];
      // Only a macro is sure to be in sight of the kernel; other constants go in by value.
      const macro =
        size?.literal?.kind === 'number' && size.literal === size.argument
          ? written(input.sources, size.literal.span)
          : undefined;
      if (!size?.amount.value) return [undefined];
      const divisor = macro && /^[A-Za-z_]\w*$/.test(macro) ? `float(${macro})` : `${size.amount.value}.0f`;
      const operand = fetch.operands[axis];
      // A texel's edge, once divided, may round into the texel before it.
      const isOnEdge =
        texture.sampler.filter.value === 'point' &&
        fetch.samples.every(({ fact }) => fact.operands[axis]?.amount.isWhole);
      if (!isOnEdge) return extend(operand, '/', divisor);
      return operand && bindsLooserThan(operand, '+')
        ? surround(operand.span, '((', `) + 0.5f) / ${divisor}`)
        : surround(operand?.span, '(', ` + 0.5f) / ${divisor}`);
    }),
  );
  return [...setNormalizedCoords(input, texture, true), ...divisions];
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const axes = ignoredAxes(texture);
  const first = texture.sampler.address[axes[0] ?? -1];
  if (!first) return undefined;
  const fetches = fetchesOf(input, texture);
  const isLinear = texture.resource.value === 'linear';
  const leaving = fetches.find((fetch) =>
    fetch.samples.some(({ fact }) => axes.some((axis) => mayLeave(fetch, fact, axis))),
  );
  const matters = !!leaving || (fetches.length === 0 && !isLinear);
  const clamp = spelling.address('clamp', texture.api === 'driver');
  const at = setAt(first);
  return {
    severity: matters ? 'warning' : 'info',
    at: at?.shown().file === texture.site.shown().file ? at : texture.site,
    message: isLinear
      ? `Reads out of range give 0 and do not ${first.value}: ${quote(texture.name)} is linear memory, which has no address modes.`
      : `Clamps and does not ${first.value}: ${quote(texture.name)} takes coordinates in texels${input.cite(setAt(texture.sampler.normalizedCoords))}, and ${first.value} needs normalized ones.`,
    evidence: [
      [setAt(texture.sampler.normalizedCoords), 'coordinates are in texels'],
      [texture.call.span, 'created here'],
      [leaving?.call.span, 'this fetch may leave the texture'],
    ],
    fixes: () => [
      matters
        ? fix(
            `Use normalized coordinates, so that it does ${first.value}`,
            'unsafe',
            normalizeFetches(input, texture, fetches),
          )
        : undefined,
      fix(
        `Write ${clamp}, which is what it does`,
        'unsafe',
        axes.map((axis) => {
          const { literal, origin } = texture.sampler.address[axis]!;
          return origin && assignedValue(origin.expression) === literal ? replace(literal.span, clamp) : undefined;
        }),
      ),
    ],
  };
}

export const addressModeIgnored: Rule = {
  id: 'address-mode-ignored',
  check: (input) =>
    // Where one helper serves normalized textures too, the mode is meant for those.
    input.creations.flatMap((ways) =>
      ways.every(({ fact }) => ignoredAxes(fact).length > 0)
        ? forCreations({ ...input, creations: [ways] }, (texture) => report(input, texture))
        : [],
    ),
};
