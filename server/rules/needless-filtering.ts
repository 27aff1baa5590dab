import type { FetchFact, TextureFact } from '../flow/facts';
import { inTexels, positionAxes } from './coordinates';
import { fix } from './edits';
import { type Rule, type RuleInput, fetchesOf, forCreations, quote, setAt } from './rule';
import { setPointFilter } from './sampler-edits';

function isOnCentres(fetch: FetchFact): boolean {
  const axes = fetch.fetch.variant === 'plain' ? positionAxes(fetch) : [];
  return (
    axes.length > 0 && fetch.samples.every(({ fact }) => axes.every((axis) => inTexels(fact, axis)?.plus(-0.5).isWhole))
  );
}

function isNeedless(input: RuleInput, texture: TextureFact): boolean {
  if (texture.sampler.filter.value !== 'linear') return false;
  const fetches = fetchesOf(input, texture);
  // Constant coordinates may come from arguments that only this caller leaves whole.
  const followsIndex = fetches.some(({ samples }) => samples[0]?.fact.operands[0]?.amount.varyingTerms.length);
  return followsIndex && fetches.every(isOnCentres);
}

export const needlessFiltering: Rule = {
  id: 'needless-filtering',
  check: (input) =>
    forCreations(input, (texture) => {
      const isNeededElsewhere = (): boolean =>
        input.creations.some((ways) => ways.some(({ fact }) => fact.call === texture.call && !isNeedless(input, fact)));
      if (!isNeedless(input, texture) || isNeededElsewhere()) return undefined;
      return {
        severity: 'info',
        at: texture.site,
        message: `Filtering changes nothing: ${quote(texture.name)} filters linearly${input.cite(setAt(texture.sampler.filter))}, but every fetch is on a texel's centre.`,
        evidence: fetchesOf(input, texture).map(({ call }) => [call.span, 'on a centre']),
        fixes: () => [
          fix(
            'Use point filtering',
            'unsafe',
            setPointFilter(input, texture, (other) => isNeedless(input, other)),
          ),
        ],
      };
    }),
};
