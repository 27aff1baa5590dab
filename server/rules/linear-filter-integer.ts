import { type Format, type PlainType, bitsOf, kindOf } from '../../model/format';
import { canNormalize } from '../../model/validity';
import type { FetchFact, TextureFact } from '../flow/facts';
import { channelsOf, components } from '../flow/types';
import { type Edits, fix, replace, surround } from './edits';
import type { Fix } from './finding';
import { refusalReport, refusedSampling } from './refusal';
import { type Rule, type RuleInput, fetchesOf, forCreations } from './rule';
import { setPointFilter, setReadMode } from './sampler-edits';

const isRefused = (texture: TextureFact): boolean => !!refusedSampling(texture, 'linear-filter-integer');

/** Fetches floats and scales them back, so that the code around the fetch keeps its types and its range. */
function fetchAsFloat({ call, type, typeAt }: FetchFact, format: Format): Edits {
  const channels = channelsOf(type);
  if (channels?.element.numeric === 'float') return [];
  const spelledHere = call.callee.kind === 'name' && call.callee.name.templateArguments?.[0]?.span === typeAt;
  if (!channels || !spelledHere) return [undefined];
  const plain = format.type as PlainType;
  const scale = `${2 ** (bitsOf(plain) - Number(kindOf(plain) === 'signed')) - 1}.0f`;
  if (channels.count === 1)
    return [...surround(call.span, `(${type.name})__float2int_rn(`, ` * ${scale})`), replace(typeAt, 'float')];
  const parts = components.slice(0, channels.count).map((id) => `__float2int_rn(unit.${id} * ${scale})`);
  const floats = `float${channels.count}`;
  return [
    ...surround(call.span, `[](${floats} unit) { return make_${type.name}(${parts.join(', ')}); }(`, ')'),
    replace(typeAt, floats),
  ];
}

function readNormalized(input: RuleInput, texture: TextureFact): Fix | undefined {
  const format = texture.format.value;
  const fetches = fetchesOf(input, texture);
  const sites = new Map(fetches.map((fetch) => [fetch.call, fetch]));
  const isShared = input.fetches.some((fetch) => sites.has(fetch.call) && !fetches.includes(fetch));
  if (!format || !canNormalize(format.type) || isShared || fetches.length === 0) return undefined;
  const edits = [
    ...setReadMode(input, texture, 'normalized'),
    ...[...sites.values()].flatMap((fetch) => fetchAsFloat(fetch, format)),
  ];
  return fix('Read as NormalizedFloat, and fetch floats', 'unsafe', edits);
}

export const linearFilterInteger: Rule = {
  id: 'linear-filter-integer',
  check: (input) =>
    forCreations(input, (texture) => {
      const refusal = refusedSampling(texture, 'linear-filter-integer');
      return (
        refusal && {
          ...refusalReport(texture, refusal),
          fixes: () => [
            readNormalized(input, texture),
            fix('Use point filtering', 'unsafe', setPointFilter(input, texture, isRefused)),
          ],
        }
      );
    }),
};
