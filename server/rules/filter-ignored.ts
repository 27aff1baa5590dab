import { type FetchFact, History } from '../flow/facts';
import { isIntegerType } from '../flow/types';
import { fix, withoutParentheses } from './edits';
import { refusedSampling } from './refusal';
import { type Rule, fetchesOf, forCreations, quote, setAt } from './rule';
import { setPointFilter } from './sampler-edits';

function hasFraction({ samples, operands }: FetchFact): boolean {
  return samples.some(
    ({
      fact: {
        operands: [index],
      },
    }) =>
      index?.type.kind === 'scalar' &&
      (!isIntegerType(index.type) ||
        (index.history & History.truncated &&
          (!index.division || index.division === withoutParentheses(operands[0]!)))),
  );
}

export const filterIgnored: Rule = {
  id: 'filter-ignored',
  check: (input) =>
    forCreations(input, (texture) => {
      const { resource, sampler, name } = texture;
      if (
        resource.value !== 'linear' ||
        sampler.filter.value !== 'linear' ||
        refusedSampling(texture, 'linear-filter-integer')
      )
        return undefined;
      const between = fetchesOf(input, texture).find(hasFraction);
      const edits = setPointFilter(input, texture, (other) => other.resource.value === 'linear');
      return {
        severity: between ? 'warning' : 'info',
        at: texture.site,
        message: `Nothing is interpolated: ${quote(name)} asks for linear filtering${input.cite(setAt(sampler.filter))}, but linear memory is never filtered. Use an array or pitched memory.`,
        evidence: [
          [setAt(sampler.filter), 'linear filtering is set here'],
          [setAt(resource), 'the resource is linear memory'],
          [between?.call.span, 'this index loses its fraction'],
        ],
        fixes: () => [fix('Write point filtering, which is what it does', between ? 'unsafe' : 'safe', edits)],
      };
    }),
};
