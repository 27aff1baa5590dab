// What a rule is, and the few ways of reading facts that all rules share.
import { type Format, bitsOf, isBlockType, kindOf } from '../../model/format';
import type { Facts, FetchFact, Possible, Setting, TextureFact } from '../flow/facts';
import { type Bindings, builtInType, texelTypeOf } from '../flow/types';
import type { Call, Expression, Sources, Span, Type } from '../syntax/ir';
import type { Evidence, Finding, Fix } from './finding';

/** A finding before it has its rule's id and its places in the files. */
export interface Report {
  readonly severity: Finding['severity'];
  readonly at: Span;
  readonly message: string;
  readonly evidence?: readonly (readonly [Span | undefined, Evidence['note']])[];
  /** Most reports repeat one another or lie in other files, so these are worked out only for those that are kept. */
  readonly fixes?: () => readonly (Fix | undefined)[];
}

export interface RuleInput extends Facts {
  readonly sources: Sources;
  /** " (setup.cu:41)", or nothing where there is no such place. */
  cite(at: Span | undefined): string;
}

export interface Rule {
  readonly id: string;
  check(input: RuleInput): Iterable<Report>;
}

/** What `test` says of a way that surely occurs, or else of the first way if it objects to them all. */
export function proven<T, R>(ways: readonly Possible<T>[], test: (fact: T) => R | undefined | false): R | undefined {
  const results = ways.map(({ fact, mayBeDead }) => !mayBeDead && test(fact));
  // A fault that takes two of a caller's choices to coincide is the caller's to avoid.
  const isCommon = 2 * results.filter(Boolean).length >= ways.length;
  const sure = results.find(
    (result, index) => result && !ways[index]!.isGuess && (isCommon || !ways[index]!.isCallersChoice),
  );
  return sure || (results.every(Boolean) && results[0]) || undefined;
}

/** What `test` says of the first way, provided that it objects to them all. */
export function unanimous<T, R>(ways: readonly Possible<T>[], test: (fact: T) => R | undefined | false): R | undefined {
  const results = ways.map(({ fact, mayBeDead }) => !mayBeDead && test(fact));
  return (results.every(Boolean) && results[0]) || undefined;
}

/** One report for each creation that `test` is proven to object to. */
export function forCreations(
  { creations }: Facts,
  test: (texture: TextureFact) => Report | undefined | false,
): Report[] {
  return creations.flatMap((ways) => proven(ways, test) ?? []);
}

const fetchIndexes = new WeakMap<Facts['fetches'], Map<TextureFact['call'], Set<FetchFact>>>();

/** The fetches that may read a texture. */
export function fetchesOf({ fetches }: Facts, texture: TextureFact): FetchFact[] {
  let index = fetchIndexes.get(fetches);
  if (!index) {
    fetchIndexes.set(fetches, (index = new Map()));
    for (const fetch of fetches) {
      for (const { fact } of fetch.samples)
        if (fact.texture) index.set(fact.texture.call, (index.get(fact.texture.call) ?? new Set()).add(fetch));
    }
  }
  // A reference is described anew at each launch, so it is known by its bind call.
  const isSame = (other: TextureFact | undefined): boolean =>
    other?.sampler === texture.sampler || (texture.api === 'reference' && other?.call === texture.call);
  return [...(index.get(texture.call) ?? [])].filter(({ samples }) => samples.some(({ fact }) => isSame(fact.texture)));
}

export function setAt(setting: Pick<Setting<unknown>, 'origin'> | undefined): Span | undefined {
  return setting?.origin?.setAt;
}

export function formatAt({ format, array }: TextureFact): Span | undefined {
  return format.madeBy?.span ?? setAt(format) ?? array?.call.span;
}

/** The C++ type of a texel, or the name of a format that has none. */
export function formatName({ type, channels }: Format): string {
  if (isBlockType(type)) return type.toUpperCase();
  if (type === 'f16') return `half${channels > 1 ? channels : ''}`;
  return texelTypeOf(kindOf(type), bitsOf(type) / 8, channels)!.name;
}

/** A type's name for use in a function, which for a template is the parameter that stands for it. */
export function typeIn(bindings: Bindings, name: string): string {
  return [...bindings].find(([, type]) => typeof type === 'object' && type.name === name)?.[0] ?? name;
}

const maxQuoted = 48;

/** Source text in a message: on one line, and short. */
export function quote(text: string | { readonly span: Span }): string {
  const line = (typeof text === 'string' ? text : text.span.text()).replace(/\s+/g, ' ');
  return `\`${line.length > maxQuoted ? `${line.slice(0, maxQuoted)}…` : line}\``;
}

/** The texture of a fetch, in the name that the kernel has for it. */
export function nameAt(fetch: FetchFact): string {
  return quote(fetch.handle);
}

/** A fault of the host shows best at the launch, where that is in the file that was asked about. */
export function useSite(fetch: Span, launch: Call | undefined): Span {
  return launch?.span.shown().file === fetch.shown().file ? launch.span : fetch;
}

/** The `T` of a `cudaCreateChannelDesc<T>()`, where it is a name that may stand for other types elsewhere. */
export function genericTypeOf(madeBy: Call | undefined): Type | Expression | undefined {
  const [type] = madeBy?.callee.kind === 'name' ? (madeBy.callee.name.templateArguments ?? []) : [];
  return type && !builtInType(type.span.text()) ? type : undefined;
}
