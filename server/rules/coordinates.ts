// Where a fetch's coordinates lie on its texture.
import { type AddressMode, effectiveAddress } from '../../model/sampler';
import type { FetchFact, LaunchFact, Sample, TextureFact } from '../flow/facts';
import { Polynomial } from '../flow/polynomial';

export const axisNames = ['x', 'y', 'z'] as const;

/** The axes on which a fetch takes a position on the texture. A cubemap takes a direction instead. */
export function positionAxes({ fetch }: FetchFact): number[] {
  const takesPositions =
    !fetch.shape.startsWith('cubemap') && !fetch.variant.startsWith('surface') && fetch.variant !== 'index';
  return takesPositions ? [0, 1, 2].slice(0, fetch.axes) : [];
}

/** A mipmapped array takes normalized coordinates whatever its descriptor says. */
export function isNormalized({ sampler, resource }: TextureFact): boolean | undefined {
  return resource.value === 'mipmapped' || sampler.normalizedCoords.value;
}

/** The axes that a texture has address modes for; two where its shape is not known. */
export function axesOf({ shape, isSurface }: TextureFact): number[] {
  const count = isSurface || shape?.startsWith('cubemap') ? 0 : shape?.startsWith('1D') ? 1 : shape === '3D' ? 3 : 2;
  return [0, 1, 2].slice(0, count);
}

/** What happens out of range on an axis, whatever was asked for. */
export function effectiveMode(texture: TextureFact, axis: number): AddressMode | undefined {
  const asked = texture.sampler.address[axis]?.value;
  return asked && effectiveAddress(asked, isNormalized(texture) !== false);
}

export function sizeOn(texture: TextureFact, axis: number): Polynomial | undefined {
  const size = texture.size[axis]?.amount;
  return size?.value === 0 ? Polynomial.of(1) : size;
}

/** A coordinate in texels, where that can be known. */
export function inTexels({ texture, operands }: Sample, axis: number): Polynomial | undefined {
  const amount = operands[axis]?.amount;
  const normalized = texture && isNormalized(texture);
  if (!normalized) return normalized === false ? amount : undefined;
  const size = sizeOn(texture, axis);
  return size && amount?.timesCancelling(size);
}

/** The range of an amount, narrowed by a test such as `x < width` on the index that it is made from. */
export function rangeIn(launch: LaunchFact | undefined, amount: Polynomial): readonly [number, number] {
  const [low, high] = amount.bounds;
  const [first] = amount.terms;
  if (!first?.symbols.some(({ role }) => role)) return [low, high];
  const limited = (launch?.limits ?? []).flatMap(([index, limit]) => {
    const twin = index.terms.find(({ product }) => product === first.product);
    const scale = twin ? first.coefficient / twin.coefficient : 0;
    const rest = scale > 0 ? amount.minus(index.times(scale)).value : undefined;
    return rest === undefined || !limit.value ? [] : [scale * (limit.value - 1) + rest];
  });
  return [low, limited.length > 0 ? Math.min(high, Math.max(...limited)) : high];
}

/** Whether an amount in texels is a thread's own index, or its texel's centre. */
export function isOwnIndex(amount: Polynomial): boolean {
  const isIndex = amount.terms.every(
    ({ coefficient, symbols }) =>
      coefficient > 0 && symbols.every(({ isInteger }) => isInteger) && symbols.some(({ role }) => role === 'thread'),
  );
  return isIndex && amount.terms.length > 0 && amount.constant >= 0 && amount.constant < 1;
}

/** Whether every read on an axis is known to stay between the first and the last texel's centre. */
export function staysInside(fetch: FetchFact, sample: Sample, axis: number): boolean {
  const position = inTexels(sample, axis);
  const size = sample.texture && sizeOn(sample.texture, axis)?.value;
  if (!position || size === undefined) return false;
  const [low, high] = rangeIn(fetch.launch, position);
  const margin = sample.texture?.sampler.filter.value === 'point' ? 0 : 0.5;
  return low >= margin - 1e-6 && high < size - margin + (margin ? 1e-6 : 0);
}
