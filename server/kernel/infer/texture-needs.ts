// Matches each handle of a launch with the fetches that read it and the host code that made it.
import { fetchFunctions, isSurfaceAccess } from '../../../model/fetch-functions';
import { fetchReads } from '../../../model/validity';
import type { FetchFact, TextureFact } from '../../flow/facts';
import { channelsOf, type ResolvedType, unknownType } from '../../flow/types';
import { resultType } from '../../rules/fetch-type-mismatch';
import type { Type } from '../../syntax/ir';
import { identifiersIn } from '../cut/needs';
import type { KernelHabits } from './kernel-habits';
import type { TextureNeed } from './textures';
import type { Handle } from './values';

function fetchesOf({ fact, unknownId, name }: Handle, all: readonly FetchFact[]): FetchFact[] {
  const reads = (test: (texture: TextureFact | undefined) => boolean) => (fetch: FetchFact) =>
    fetch.samples.some((sample) => test(sample.fact.texture));
  const ownName = identifiersIn(name).at(-1);
  const tests: ((fetch: FetchFact) => boolean)[] = [
    reads((texture) => !!fact && texture === fact),
    ({ unknownHandleId }) => unknownId !== undefined && unknownHandleId === unknownId,
    ({ handle }) => identifiersIn(handle.span.text()).some((id) => id === ownName),
    reads((texture) => !!fact && texture?.call === fact.call),
  ];
  return tests.map((test) => all.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Whether the texture gives what the fetch asks for, as far as both are known. */
function suits(texture: TextureFact, { fetch, type }: FetchFact): boolean {
  const [used, resource] = [channelsOf(type), texture.resource.value];
  const returned = resultType(texture, texture.format.value?.channels ?? 1);
  const given = returned && channelsOf(returned);
  if (resource && !fetchReads(fetch, resource, texture.shape)) return false;
  return (
    !used || !given || (used.element === given.element && (used.count === given.count || fetch.variant === 'gather'))
  );
}

/** Where the host may pass one of several textures, one that suits the kernel is the one that was meant. */
function factOf({ fact, name }: Handle, fetches: readonly FetchFact[]): TextureFact | undefined {
  const [first] = fetches;
  const isElement = /\.\d+$/.test(name);
  if (!first || (fact && isElement)) return fact;
  const samples = fetches.flatMap((fetch) => fetch.samples);
  const linked = samples.flatMap((sample) => sample.fact.texture ?? []);
  // A fetch knows more where one function leaves a handle, or its array, for another to find.
  const own =
    fact && (linked.includes(fact) || fact.format.value ? fact : linked.find(({ call }) => call === fact.call));
  const candidates = [own ?? fact ?? [], linked].flat();
  const isCertain = samples.some((sample) => !sample.isGuess);
  return candidates.find((texture) => suits(texture, first)) ?? (isCertain ? candidates[0] : undefined);
}

/** A fetch as another instantiation of the kernel would make it. Its texture is then a guess at best. */
export function retyped(fetch: FetchFact, { fetches }: KernelHabits, resolve: (type: Type) => ResolvedType): FetchFact {
  const written = fetches.find(({ call }) => call === fetch.call)?.type;
  const type = written ? resolve(written) : unknownType;
  if (type.kind === 'unknown' || type === fetch.type) return fetch;
  return { ...fetch, type, samples: fetch.samples.map((sample) => ({ ...sample, isGuess: true })) };
}

export function needOf(
  handle: Handle,
  reached: readonly FetchFact[],
  habits: KernelHabits,
  resolve: (type: Type) => ResolvedType,
): TextureNeed {
  const isOfKind = ({ fetch }: Pick<FetchFact, 'fetch'>): boolean => isSurfaceAccess(fetch) === handle.isSurface;
  const fetches = fetchesOf(handle, reached.filter(isOfKind));
  const written = habits.fetches.filter(isOfKind);
  const holdsIndices = written.some(
    ({ call, givesIndex }) => givesIndex && fetches.some((fetch) => fetch.call === call),
  );
  const need = { ...handle, fact: factOf(handle, fetches), fetches, holdsIndices };
  if (fetches[0]) return { ...need, fetch: fetches[0].fetch, fetched: fetches[0].type };

  // No path of this launch is known to read it, but one may once the user changes an argument.
  const ownName = identifiersIn(handle.name).at(-1) ?? '';
  const declaredAxes = handle.type.kind === 'record' ? handle.type.templateArguments[1] : undefined;
  const likeliest =
    written.find(({ names }) => names.has(ownName)) ??
    written.find(({ fetch }) => fetch.axes === declaredAxes) ??
    written[0];
  const fetch = likeliest?.fetch ?? fetchFunctions.get(handle.isSurface ? 'surf2Dread' : 'tex2D')!;
  return { ...need, fetch, fetched: likeliest?.type ? resolve(likeliest.type) : unknownType };
}
