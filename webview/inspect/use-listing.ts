import type { FetchFilter, FetchPage, FetchRecord, ThreadId } from '../../model/trace';
import type { Run } from '../messages';
import { chosenFetch, pick, type Pick } from '../selection';
import { useAnswer } from '../use-answer';

export const pageSize = 200;

/** The fetches that the user's pick stands for. */
export interface Listing {
  readonly filter?: FetchFilter;
  readonly page?: FetchPage;
  readonly chosen?: FetchRecord;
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

export function useListing(run: Run | undefined): Listing {
  const id = run?.summary && run.id;
  const picked = pick.value;
  const writer = useAnswer(id, 'writer', picked?.kind === 'pixel' ? [picked.image, picked.position] : undefined);
  const filter = picked && filterOf(picked, writer.value);
  const offset = chosenFetch.value - (chosenFetch.value % pageSize);
  const { value: page, pending, refusal } = useAnswer(id, 'fetches', filter && [filter, offset, pageSize]);
  return {
    filter,
    page,
    chosen: page?.fetches[chosenFetch.value - page.offset] ?? page?.fetches[0],
    pending: writer.pending || pending,
    refusal: writer.refusal ?? refusal,
  };
}
