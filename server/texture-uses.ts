// The textures behind each fetch, create call and handle of a file, in words.

import type { Facts, Inferred, Setting, TextureFact } from './flow/facts';
import type { Polynomial } from './flow/polynomial';
import { axesOf, effectiveMode } from './rules/coordinates';
import { resultType } from './rules/fetch-type-mismatch';
import { fetchesOf, formatAt, formatName, setAt } from './rules/rule';
import { cached } from './syntax/cached';
import type { Span } from './syntax/ir';
import type { Location } from './syntax/location';

/** One line of a hover, such as "filter" and "linear", with the place that set it. */
export interface TexturePart {
  readonly label: string;
  readonly text: string;
  readonly at?: Location;
}

export interface TextureSummary {
  readonly name: string;
  /** For an inlay hint: "float4 · linear · clamp". */
  readonly short: string;
  readonly parts: readonly TexturePart[];
  readonly createdAt: Location;
  readonly fetchedAt: readonly Location[];
}

/** A fetch, a create call or a handle, with each texture that it may stand for. */
export interface TextureUse {
  readonly kind: 'fetch' | 'creation' | 'handle';
  readonly at: Location;
  /** The last identifier of the handle, as it is spelled there. */
  readonly handleName?: string;
  readonly textures: readonly TextureSummary[];
}

const unknown = 'unknown';

export const locationKey = ({ file, start, end }: Location): string => `${start} ${end} ${file}`;

function describeAmount(amount: Polynomial | undefined): string {
  return `${amount?.value ?? (amount?.symbol?.operation ? undefined : amount?.symbol?.name) ?? '?'}`;
}

function sizePart({ size, sizeInBytes, array, shape }: TextureFact): readonly [string, Span | undefined] {
  if (sizeInBytes) return [`${describeAmount(sizeInBytes.amount)} bytes`, setAt(sizeInBytes)];
  const axes = size
    .filter((axis, index) => index === 0 || axis?.amount.value !== 0)
    .map((axis) => describeAmount(axis?.amount));
  const levels = array?.levels ? `, ${describeAmount(array.levels.amount)} levels` : '';
  const layers = shape?.endsWith('Layered') && axes.length > 1 ? `, ${axes.pop()} layers` : '';
  return [axes.length > 0 ? axes.join(' × ') + layers + levels : unknown, array?.call.span ?? setAt(size[0])];
}

function addressing(texture: TextureFact): string {
  const modes = axesOf(texture).map((axis) => effectiveMode(texture, axis) ?? unknown);
  if (texture.resource.value === 'linear' || modes.length === 0) return 'none';
  return new Set(modes).size === 1 ? modes[0]! : modes.join(', ');
}

function summarize(facts: Facts, texture: TextureFact): TextureSummary {
  const { name, call, resource, shape, format, sampler, isSurface } = texture;
  const part = (label: string, text: string | undefined, at: Span | undefined): TexturePart => ({
    label,
    text: text ?? unknown,
    at: at?.shown(),
  });
  const setting = <T>(label: string, of: Setting<T>, spell: (value: T) => string): TexturePart =>
    part(label, of.value === undefined ? undefined : spell(of.value), setAt(of));
  const kinds = {
    linear: 'linear memory',
    pitch2D: 'pitched 2D memory',
    array: `${shape ?? ''} array`,
    mipmapped: `${shape ?? ''} mipmapped array`,
  };
  const texel = format.value && formatName(format.value);
  const sampling = [
    setting('filter', sampler.filter, String),
    part('addressing', addressing(texture), setAt(sampler.address[0])),
    setting('coordinates', sampler.normalizedCoords, (isOn) => (isOn ? 'normalized' : 'texels')),
    setting('read mode', sampler.read, (mode) => (mode === 'element' ? 'ElementType' : 'NormalizedFloat')),
  ];
  const words =
    resource.value === 'linear' || isSurface
      ? []
      : [sampler.filter.value, addressing(texture), sampler.normalizedCoords.value && 'normalized'];
  const fetchedAt = fetchesOf(facts, texture).map((fetch) => fetch.call.span.shown());
  return {
    name,
    short: [texel, ...words].filter((word) => word && word !== unknown).join(' · ') || name,
    parts: [
      setting('resource', resource, (kind) => kinds[kind].trim()),
      part('size', ...sizePart(texture)),
      part('format', texel, formatAt(texture)),
      ...(isSurface ? [] : sampling),
      part('returns', format.value && resultType(texture, format.value.channels)?.name, undefined),
    ],
    createdAt: call.span.shown(),
    fetchedAt: [...new Map(fetchedAt.map((at) => [locationKey(at), at])).values()],
  };
}

const lastIdentifier = (text: string): string | undefined => /(\w+)\W*$/.exec(text.replace(/\[[^\]]*\]/g, ''))?.[1];

export function textureUses(facts: Facts, file: string): TextureUse[] {
  const uses = new Map<string, Omit<TextureUse, 'textures'> & { readonly textures: Map<string, TextureSummary> }>();
  const summaries = new Map<TextureFact, TextureSummary>();
  const add = (
    kind: TextureUse['kind'],
    span: Span,
    handle: string,
    textures: readonly (TextureFact | undefined)[],
  ): void => {
    const at = span.shown();
    if (at.file !== file) return;
    const use = cached(uses, `${kind} ${locationKey(at)}`, () => ({
      kind,
      at,
      handleName: lastIdentifier(handle),
      textures: new Map(),
    }));
    for (const texture of textures) {
      const summary = texture && cached(summaries, texture, () => summarize(facts, texture));
      const key = summary && `${locationKey(summary.createdAt)} ${summary.parts.map(({ text }) => text).join()}`;
      if (key)
        use.textures.set(key, {
          ...summary,
          fetchedAt: [
            ...new Map(
              [...(use.textures.get(key)?.fetchedAt ?? []), ...summary.fetchedAt].map((each) => [
                locationKey(each),
                each,
              ]),
            ).values(),
          ],
        });
    }
  };
  for (const { call, handle, samples } of facts.fetches)
    add(
      'fetch',
      call.span,
      handle.span.text(),
      samples.map(({ fact }) => fact.texture),
    );
  for (const { fact } of facts.creations.flat()) add('creation', fact.call.span, fact.name, [fact]);
  for (const launch of facts.launches) {
    const given = launch.call?.launch && launch.call.span.shown().file === file ? launch.call.arguments.values : [];
    const inferred: readonly Inferred[] = given.length > 0 ? launch.arguments() : [];
    given.forEach(
      ({ span }, index) =>
        inferred[index]?.kind === 'texture' && add('handle', span, span.text(), [inferred[index].texture]),
    );
  }
  return [...uses.values()]
    .map((use) => ({ ...use, textures: [...use.textures.values()] }))
    .filter(({ textures }) => textures.length > 0);
}
