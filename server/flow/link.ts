// Joins runs through the globals and fields in which one leaves a texture and another finds it.
import { cached } from '../syntax/cached';
import { withArray } from './cuda/textures';
import type { Facts, FetchFact, Possible, TextureFact } from './facts';
import type { Stored } from './machine';
import type { Run } from './run';
import type { Slot } from './values';

const maxCandidates = 16;

export function joinFacts(all: readonly Facts[]): Facts {
  const gather = <T>(part: (facts: Facts) => readonly T[]): T[] => [...new Set(all.flatMap(part))];
  return {
    creations: gather(({ creations }) => creations),
    arrays: gather(({ arrays }) => arrays),
    fetches: gather(({ fetches }) => fetches),
    launches: gather(({ launches }) => launches),
    copies: gather(({ copies }) => copies),
    truncations: gather(({ truncations }) => truncations),
    incidents: gather(({ incidents }) => incidents),
  };
}

export function link(runs: readonly Run[], fillersOf: (slot: Slot, reader: Run) => readonly Run[]): Facts {
  const storedIn = (slot: Slot, reader: Run): (readonly [Stored, Run])[] =>
    [...new Set([...runs, ...fillersOf(slot, reader)])]
      .filter((run) => run === reader || run.root.name.id !== 'main' || reader.root.name.id !== 'main')
      .flatMap((run) =>
        run.stored.flatMap(([filled, stored]) => (filled.key === slot.key ? [[stored, run] as const] : [])),
      );

  const completions = new Map<TextureFact, readonly TextureFact[]>();
  const completed = (texture: TextureFact, run: Run): readonly TextureFact[] =>
    cached(completions, texture, () => {
      const slot = run.wanted.get(texture);
      const arrays = new Set(
        slot ? storedIn(slot, run).flatMap(([stored]) => ('array' in stored ? stored.array : [])) : [],
      );
      return arrays.size > 0 && arrays.size <= maxCandidates
        ? [...arrays].map((array) => withArray(texture, array))
        : [texture];
    });

  const linked = runs.map((run): Facts => {
    if (run.wanted.size === 0) return run.facts;
    const contents = new Map<string, readonly TextureFact[]>();
    const texturesIn = (slot: Slot): readonly TextureFact[] =>
      cached(contents, slot.key, () => {
        const textures = new Set(
          storedIn(slot, run).flatMap(([stored, filler]) =>
            'texture' in stored ? completed(stored.texture, filler) : [],
          ),
        );
        return textures.size <= 4 * maxCandidates ? [...textures] : [];
      });
    // Which of several textures a slot holds at the time of a fetch is not known.
    const expand = <T>(
      way: Possible<T>,
      textures: readonly TextureFact[],
      put: (texture: TextureFact) => T,
    ): Possible<T>[] =>
      textures.length === 0
        ? [way]
        : textures.map((texture) => ({ ...way, fact: put(texture), isGuess: way.isGuess || textures.length > 1 }));
    const fetches = new Map(
      run.facts.fetches.map((fetch): [FetchFact, FetchFact] => {
        const slot = run.wanted.get(fetch);
        const samples = fetch.samples.flatMap((sample) => {
          const { texture } = sample.fact;
          return expand(sample, texture ? completed(texture, run) : slot ? texturesIn(slot) : [], (found) => ({
            ...sample.fact,
            texture: found,
          }));
        });
        return [fetch, { ...fetch, samples }];
      }),
    );
    return {
      ...run.facts,
      creations: run.facts.creations.map((variants) =>
        variants.flatMap((variant) => expand(variant, completed(variant.fact, run), (found) => found)),
      ),
      fetches: [...fetches.values()],
      launches: run.facts.launches.map((launch) => ({
        ...launch,
        fetches: launch.fetches.map((fetch) => fetches.get(fetch) ?? fetch),
      })),
      truncations: run.facts.truncations.map((truncation) => ({
        ...truncation,
        fetch: fetches.get(truncation.fetch) ?? truncation.fetch,
      })),
    };
  });
  return joinFacts(linked);
}
