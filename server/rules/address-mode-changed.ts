import { spelling } from '../flow/cuda/declarations';
import type { Possible, TextureFact } from '../flow/facts';
import { axesOf, effectiveMode } from './coordinates';
import { fix } from './edits';
import { type Report, type Rule, type RuleInput, quote, setAt } from './rule';
import { addressField, setSamplerField } from './sampler-edits';

type Ways = readonly Possible<TextureFact>[];

/** The one addressing that all ways of a creation share. */
function addressingOf(ways: Ways): string | undefined {
  const [only, ...others] = new Set(
    ways.map(({ fact }) =>
      axesOf(fact)
        .map((axis) => effectiveMode(fact, axis))
        .join(),
    ),
  );
  return others.length === 0 && only?.split(',').every(Boolean) ? only : undefined;
}

function report(input: RuleInput, toggle: Ways): Report | undefined {
  const texture = toggle[0]?.fact;
  const togglesFilter = new Set(toggle.map(({ fact }) => fact.sampler.filter.value)).size > 1;
  if (!texture?.home || !togglesFilter || !addressingOf(toggle)) return undefined;
  const others = input.creations.filter(([way]) => way?.fact.home === texture.home && way?.fact.site !== texture.site);
  const first = others[0]?.[0]?.fact;
  const meant = new Set(others.map(addressingOf));
  if (!first || meant.size > 1 || meant.has(undefined)) return undefined;
  const axes = axesOf(first).filter((axis) => effectiveMode(texture, axis) !== effectiveMode(first, axis));
  const [axis] = axes;
  if (axis === undefined || first.sampler.normalizedCoords.value !== texture.sampler.normalizedCoords.value)
    return undefined;
  const isSameSite = ({ site }: TextureFact): boolean => site === texture.site;
  const restore = (each: number): ReturnType<typeof setSamplerField> =>
    setSamplerField(
      input,
      texture,
      addressField(each),
      spelling.address(effectiveMode(first, each)!, texture.api === 'driver'),
      isSameSite,
    );
  return {
    severity: 'warning',
    at: texture.site,
    message: `Switching the filter changes the edges too: ${quote(texture.name)} is made again with ${effectiveMode(texture, axis)}, but was first made with ${effectiveMode(first, axis)}${input.cite(setAt(first.sampler.address[axis]) ?? first.site)}.`,
    evidence: [
      [setAt(texture.sampler.address[axis]), 'the new address mode'],
      [first.site, 'first created here'],
    ],
    fixes: () => [fix('Keep the first address modes', 'unsafe', axes.flatMap(restore))],
  };
}

export const addressModeChanged: Rule = {
  id: 'address-mode-changed',
  check: (input) => input.creations.flatMap((ways) => report(input, ways) ?? []),
};
