import { useMemo } from 'preact/hooks';
import { type FetchFunction, fetchFunctions } from '../../model/fetch-functions';
import { type Landing, landingOf } from '../../model/landing';
import type { FetchFilter, FetchRecord, SiteSummary, ThreadId } from '../../model/trace';
import type { Run } from '../messages';
import { chosenFetch, pick, type Pick } from '../selection';
import { useAnswer } from '../use-answer';

export const pageSize = 200;

export interface ListedFetch extends FetchRecord {
  /** Its place among all that the pick stands for. */
  readonly index: number;
  readonly source: SiteSummary;
  readonly function: FetchFunction;
  readonly landing: Landing;
  /** The finest mip level that it read. */
  readonly level: number;
}

/** A page of the fetches that the user's pick stands for. */
export interface Listing {
  readonly filter?: FetchFilter;
  readonly total?: number;
  readonly fetches: readonly ListedFetch[];
  readonly chosen?: ListedFetch;
  readonly pending: boolean;
  readonly refusal?: string;
}

function filterOf(picked: Pick, writer: ThreadId | undefined): FetchFilter | undefined {
  switch (picked.kind) {
    case 'thread':
      return { thread: picked.thread };
    case 'pixel':
      return writer && { thread: writer };
    case 'site':
      return { site: picked.site, outOfRangeOnly: picked.outOfRangeOnly };
    case 'texel': {
      const { name, level, z } = picked.plane;
      return { texels: { name, level, z, x: picked.x, y: picked.y, width: 1, height: 1 } };
    }
  }
}

function listed({ launch, summary }: Run, record: FetchRecord, index: number): ListedFetch {
  const source = summary!.sites[record.site]!;
  const fetch = fetchFunctions.get(source.fetch)!;
  const texture = launch.textures.find(({ name }) => name === record.texture);
  const levels = record.footprint?.taps.map((tap) => tap.level) ?? [];
  const landing = landingOf(fetch, record.at, texture, record.footprint);
  return { ...record, index, source, function: fetch, landing, level: levels.length > 0 ? Math.min(...levels) : 0 };
}

export function useListing(run: Run | undefined): Listing {
  const id = run?.summary && run.id;
  const picked = pick.value;
  const writer = useAnswer(id, 'writer', picked?.kind === 'pixel' ? [picked.image, picked.position] : undefined);
  const filter = picked && filterOf(picked, writer.value);
  const offset = chosenFetch.value - (chosenFetch.value % pageSize);
  const { value: page, pending, refusal } = useAnswer(id, 'fetches', filter && [filter, offset, pageSize]);
  const fetches = useMemo(() => {
    // While a new run's page is on its way, the old one may name sites that are gone.
    const fits = page?.fetches.every(({ site }) => run?.summary?.sites[site]);
    return page && fits ? page.fetches.map((record, i) => listed(run!, record, page.offset + i)) : [];
  }, [page]);
  return {
    filter,
    total: page?.total,
    fetches,
    chosen: fetches.find(({ index }) => index === chosenFetch.value) ?? fetches[0],
    pending: writer.pending || pending,
    refusal: writer.refusal ?? refusal,
  };
}
