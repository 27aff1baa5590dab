import type { FetchFact, TextureFact } from '../flow/facts';
import { fix } from './edits';
import { type Report, type Rule, type RuleInput, fetchesOf, forCreations, quote, setAt } from './rule';
import { setSamplerField } from './sampler-edits';

function asksForLevels({ fetch, samples }: FetchFact): boolean {
  const level = fetch.axes + Number(fetch.shape.endsWith('Layered'));
  return (
    fetch.variant === 'grad' ||
    (fetch.variant === 'lod' && samples.some(({ fact }) => fact.operands[level]?.amount.value !== 0))
  );
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const { resource, sampler, array, view, name, api } = texture;
  const levels = array?.levels;
  if (resource.value !== 'mipmapped' || levels?.amount.value === 1 || api === 'reference') return undefined;
  const fetches = fetchesOf(input, texture);
  const asking = fetches.find(asksForLevels);
  const [lowest, highest] = [sampler.minLevel.value, sampler.maxLevel.value];
  const warn = (message: string): Report => ({
    severity: 'warning',
    at: texture.site,
    message,
    evidence: [
      [array?.call.span, 'the levels are allocated here'],
      [setAt(sampler.maxLevel), 'the upper clamp'],
      [asking?.call.span, 'this fetch asks for other levels'],
    ],
  });
  if (lowest !== undefined && highest !== undefined && sampler.maxLevel.origin && lowest > highest) {
    return warn(
      `${quote(name)} reads one level only: minMipmapLevelClamp is ${lowest}, above maxMipmapLevelClamp at ${highest}.`,
    );
  }
  if (!asking && fetches.length > 0) return undefined;
  if (view?.lastLevel?.amount.value === 0 && !view.lastLevel.origin)
    return warn(`${quote(name)} reads level 0 only: its view's lastMipmapLevel is left at 0.`);
  const isToggled = input.creations.some((ways) =>
    ways.some(({ fact }) => fact.site === texture.site && fact.sampler.maxLevel.value !== 0),
  );
  if (highest !== 0 || (sampler.maxLevel.origin && (!asking || isToggled))) return undefined;
  // A clamp past the last level does no harm, so a count that is not at hand can be left open.
  const last = levels?.amount.value === undefined ? '32.0f' : `${levels.amount.value - 1}.0f`;
  return {
    ...warn(
      `${quote(name)} reads level 0 only: maxMipmapLevelClamp is ${sampler.maxLevel.origin ? '' : 'left at '}0, and clamps every level of detail.`,
    ),
    fixes: () => [
      fix(
        'Set maxMipmapLevelClamp to allow every level',
        'unsafe',
        lowest ? [] : setSamplerField(input, texture, 'maxMipmapLevelClamp', last),
      ),
    ],
  };
}

export const mipmapClamp: Rule = {
  id: 'mipmap-clamp',
  check: (input) => forCreations(input, (texture) => report(input, texture)),
};
