import { isSurfaceAccess } from '../../model/fetch-functions';
import { fetchReads } from '../../model/validity';
import type { FetchFact, Sample, TextureFact } from '../flow/facts';
import { extend, fix, replace, surround, written } from './edits';
import type { Fix } from './finding';
import { type Report, type Rule, type RuleInput, fetchesOf, nameAt, proven, setAt } from './rule';

function describe({ resource, shape }: TextureFact): string {
  if (resource.value === 'linear') return 'linear memory';
  if (resource.value === 'pitch2D') return 'pitched memory';
  return shape ? `a ${shape.replace('Layered', ' layered')} array` : 'an array';
}

/** What goes wrong, and how surely. */
function mismatchOf(
  { fetch }: FetchFact,
  { operands }: Sample,
  texture: TextureFact,
): readonly [Report['severity'], string] | undefined {
  const { resource, shape, array } = texture;
  if (!resource.value || texture.filled.value !== resource.value) return undefined;
  // A depth that is not a constant may be 0 where the array is read as flat.
  const mayBeFlat = shape === '3D' && array?.size[2]?.amount.value === undefined && !fetch.shape.endsWith('Layered');
  if (!isSurfaceAccess(fetch) && !fetchReads(fetch, resource.value, mayBeFlat ? undefined : shape))
    return ['error', 'Always returns 0'];
  const [isLayered, fetchesLayer] = [shape?.endsWith('Layered'), fetch.shape.endsWith('Layered')];
  if (isSurfaceAccess(fetch))
    return shape &&
      !mayBeFlat &&
      shape !== fetch.shape &&
      (fetchesLayer || isLayered || shape === '3D' || fetch.shape === '3D') &&
      !shape.startsWith('cubemap')
      ? ['warning', 'Misses the texels that it means']
      : undefined;
  const extra = operands[fetch.axes]?.amount.value;
  if (fetchesLayer && isLayered === false && extra !== 0) return ['warning', 'Ignores the layer'];
  if (!fetchesLayer && isLayered && (array?.size[2]?.amount.value ?? 0) > 1) return ['warning', 'Reads only layer 0'];
  return fetch.variant === 'lod' && !fetchesLayer && resource.value !== 'mipmapped' && extra !== 0
    ? ['warning', 'Ignores the level']
    : undefined;
}

function fixOf(input: RuleInput, fetch: FetchFact, texture: TextureFact): Fix | undefined {
  const { callee } = fetch.call;
  const name = callee.kind === 'name' ? callee.name.span : undefined;
  const [x] = fetch.operands;
  const servesOthers = input.fetches.some(
    (other) =>
      other.call === fetch.call &&
      other.samples.some(({ fact }) => fact.texture?.resource.value !== texture.resource.value),
  );
  if (servesOthers || !x) return undefined;
  if (fetch.fetch.name === 'tex1D' && texture.resource.value === 'linear') {
    const index =
      x.kind === 'binary' &&
      x.operator === '+' &&
      x.right.kind === 'number' &&
      x.right.value === 0.5 &&
      written(input.sources, x.left.span);
    return fix('Use tex1Dfetch', 'unsafe', [replace(name, 'tex1Dfetch'), ...(index ? [replace(x.span, index)] : [])]);
  }
  if (fetch.fetch.variant === 'index' && texture.shape === '1D' && texture.sampler.normalizedCoords.value === false) {
    return fix('Use tex1D', 'unsafe', [replace(name, 'tex1D'), ...extend(x, '+', '0.5f')]);
  }
  if (fetch.fetch.name === 'tex3D' && texture.shape === '2DLayered')
    return fix('Use tex2DLayered', 'unsafe', [replace(name, 'tex2DLayered')]);
  const allocation = texture.array?.call;
  const isAllLayered = fetchesOf(input, texture).every((other) => other.fetch.shape === '2DLayered');
  if (texture.shape !== '3D' || !isAllLayered || allocation?.callee.span.text() !== 'cudaMalloc3DArray')
    return undefined;
  const [, , extent, flags] = allocation.arguments.values;
  const edits = !flags
    ? surround(extent?.span, '', ', cudaArrayLayered')
    : texture.array?.flags.literal !== flags
      ? [undefined]
      : texture.array.flags.value === 0
        ? [replace(flags.span, 'cudaArrayLayered')]
        : extend(flags, '|', 'cudaArrayLayered');
  return fix('Allocate the array as layered', 'unsafe', edits);
}

function report(input: RuleInput, fetch: FetchFact, sample: Sample): Report | undefined {
  const { texture } = sample;
  const mismatch = texture && mismatchOf(fetch, sample, texture);
  if (!texture || !mismatch) return undefined;
  const [severity, effect] = mismatch;
  const madeAt = texture.array?.call.span ?? setAt(texture.resource) ?? texture.call.span;
  return {
    severity,
    at: fetch.call.span,
    message: `${effect}: ${nameAt(fetch)} is ${describe(texture)}${input.cite(madeAt)}, which is not what ${fetch.fetch.name} is for.`,
    evidence: [
      [madeAt, 'the resource'],
      [texture.call.span, 'created here'],
    ],
    fixes: () => [fixOf(input, fetch, texture)],
  };
}

export const fetchResourceMismatch: Rule = {
  id: 'fetch-resource-mismatch',
  check: (input) =>
    input.fetches.flatMap((fetch) => proven(fetch.samples, (sample) => report(input, fetch, sample)) ?? []),
};
