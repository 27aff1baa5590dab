import { effectiveAddress } from '../../model/sampler';
import { spelling } from '../flow/cuda/declarations';
import type { TextureFact } from '../flow/facts';
import { axisNames, positionAxes, rangeIn, staysInside } from './coordinates';
import { fix } from './edits';
import { type Report, type Rule, type RuleInput, fetchesOf, forCreations, quote, setAt } from './rule';
import { addressField, setSamplerField } from './sampler-edits';

function report(input: RuleInput, texture: TextureFact, axis: number): Report | undefined {
  const { sampler, shape, api, name } = texture;
  const normalized = sampler.normalizedCoords.value;
  const own = sampler.address[axis]!;
  if (
    api === 'reference' ||
    texture.resource.value === 'linear' ||
    normalized === undefined ||
    own.origin ||
    !own.value
  )
    return undefined;
  const isUntouched = sampler.address.every(({ origin }) => !origin);
  if (isUntouched && !normalized) return undefined;
  const fetches = fetchesOf(input, texture).filter((fetch) => positionAxes(fetch).includes(axis));
  const hasAxis = shape ? axis < (shape === '3D' ? 3 : shape.startsWith('2D') ? 2 : 1) : true;
  const leaving = fetches.filter((fetch) => fetch.samples.some(({ fact }) => !staysInside(fetch, fact, axis)));
  const isNeverSeen =
    fetches.length === 0 && fetchesOf(input, texture).length === 0 && !!shape && !shape.startsWith('cubemap');
  if (!hasAxis || (leaving.length === 0 && !isNeverSeen)) return undefined;
  const actual = effectiveAddress(own.value, normalized);
  // Modes at 1 and 2 of a flat texture were counted from one.
  const isCountedFromOne =
    axis === 0 && shape !== '3D' && !!sampler.address[shape?.startsWith('1D') ? 1 : 2]?.origin && !!shape;
  const neighbour = isCountedFromOne ? 1 : axis - 1;
  const beside = sampler.address[neighbour];
  const meant = beside?.origin && beside.value && effectiveAddress(beside.value, normalized);
  const overshoots = leaving.find(({ launch, samples }) =>
    samples.some(({ fact }) => {
      const amount = fact.operands[axis]?.amount;
      const [low, high] = amount ? rangeIn(launch, amount) : [0, 0];
      return Number.isFinite(low - high) && (low < 0 || high > 1) && high < 1.5 && low > -0.5;
    }),
  );
  // With no mode set at all, a port from references has lost their default, which was clamp.
  const lostDefault = normalized && overshoots && isUntouched;
  const mode = lostDefault ? 'clamp' : meant;
  if (!mode || mode === actual) return undefined;
  const field = addressField(axis);
  const code = spelling.address(mode, api === 'driver');
  const cause = lostDefault
    ? 'and zero means wrap'
    : `though ${addressField(neighbour)} is ${mode}${input.cite(setAt(beside))}`;
  return {
    severity: 'warning',
    at: texture.site,
    message: `${quote(name)} ${actual}s along ${axisNames[axis]}: ${field} is never set, ${cause}.`,
    evidence: [
      [setAt(beside), 'the axis beside it'],
      [(overshoots ?? leaving[0])?.call.span, 'this fetch may leave the texture'],
    ],
    fixes: () => [
      fix(
        `Set ${field} to ${code}`,
        'unsafe',
        setSamplerField(input, texture, field, code, ({ site }) => site === texture.site),
      ),
    ],
  };
}

export const addressModeUnset: Rule = {
  id: 'address-mode-unset',
  check: (input) =>
    forCreations(
      input,
      (texture) =>
        !texture.isSurface && (report(input, texture, 0) ?? report(input, texture, 1) ?? report(input, texture, 2)),
    ),
};
