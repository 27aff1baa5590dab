// The fetches of a thread, of an output pixel, of a texel or of a site.
import type { VNode } from 'preact';
import { gridPosition, threadAt } from '../../model/grid-position';
import { findImage } from '../../model/images';
import type { Dimensions, Launch } from '../../model/launch';
import { counted } from '../../model/counted';
import { formatCount, formatValues } from '../../model/numerals';
import type { ImageName, RunSummary, ThreadId } from '../../model/trace';
import { Button } from '../controls/button';
import { NumberInputs } from '../controls/inputs';
import { panelState, send } from '../host';
import type { Run } from '../messages';
import { chooseFetch, pick, type Pick, setPick } from '../selection';
import { launchAxes, usedAxes } from './describe';
import { Explanation } from './explanation';
import { FetchList } from './fetch-list';
import { type Listing, pageSize } from './use-listing';

/** With as many coordinates as the image has: `table[3]`, `volume (3, 0, 7)`. */
function describeElement(launch: Launch, image: ImageName, position: Dimensions): string {
  const axes = usedAxes(findImage(launch, image)?.size ?? position);
  return axes === 1 ? `${image.name}[${position[0]}]` : `${image.name} ${formatValues(position.slice(0, axes))}`;
}

function describePick(picked: Pick, summary: RunSummary, launch: Launch, thread: ThreadId | undefined): string {
  const axes = launchAxes(launch);
  const who =
    thread &&
    `block ${formatValues(thread.block.slice(0, axes))}, thread ${formatValues(thread.thread.slice(0, axes))}`;
  switch (picked.kind) {
    case 'thread':
      return `by ${who}`;
    case 'pixel':
      return `by ${who}, which wrote ${describeElement(launch, picked.image, picked.position)}`;
    case 'texel':
      return `read ${describeElement(launch, picked.plane, [picked.x, picked.y, picked.plane.z])}`;
    case 'site':
      return `${picked.outOfRangeOnly ? 'out of range ' : ''}at line ${summary.sites[picked.site]?.line}`;
  }
}

function ThreadPicker({ launch, thread }: { launch: Launch; thread: ThreadId | undefined }): VNode {
  const choose = (to: readonly number[]): void => setPick({ kind: 'thread', thread: threadAt(launch, to) });
  const position = thread ? gridPosition(launch, thread) : [0, 0, 0];
  return (
    <span class="go-to" title="blockIdx * blockDim + threadIdx">
      <span class="muted">Thread</span>
      <NumberInputs label="Thread" whole min={0} count={launchAxes(launch)} value={position} onChange={choose} />
    </span>
  );
}

function Pager({ offset, total }: { offset: number; total: number }): VNode {
  const end = Math.min(total, offset + pageSize);
  return (
    <span class="pager">
      <Button icon="arrowLeft" title="Earlier" disabled={offset === 0} onClick={() => chooseFetch(offset - pageSize)} />
      {formatCount(offset + 1)}–{formatCount(end)}
      <Button icon="arrowRight" title="Later" disabled={end >= total} onClick={() => chooseFetch(offset + pageSize)} />
    </span>
  );
}

function whyEmpty({ refusal, pending, filter }: Listing): string {
  if (!pick.value) return 'Click an output pixel to list the fetches that made it, or a texel to see who read it.';
  return refusal ?? (pending ? '' : filter ? 'There is no such fetch.' : 'No thread changed this value.');
}

export function FetchesPane({ run, listing }: { run: Run | undefined; listing: Listing }): VNode {
  const summary = run?.summary;
  if (!summary) return <p class="empty">Fetches appear here once the kernel has run.</p>;
  const { filter = {}, total, fetches, chosen } = listing;
  return (
    <div class="fetches">
      <div class="toolbar">
        <span class="picked">
          {pick.value && total !== undefined && (
            <>
              <b>{counted(total, 'fetch', 'fetches')}</b> {describePick(pick.value, summary, run.launch, filter.thread)}
            </>
          )}
        </span>
        {fetches[0] && total! > pageSize && <Pager offset={fetches[0].index} total={total!} />}
        <ThreadPicker launch={run.launch} thread={filter.thread} />
        {panelState.value?.controls && (
          <Button
            title={pick.value ? 'Export these fetches as CSV' : 'Export all fetches as CSV'}
            onClick={() => send({ kind: 'export', request: { format: 'csv', filter } })}
          >
            CSV
          </Button>
        )}
        {pick.value && <Button icon="close" title="Clear the pick" onClick={() => setPick(undefined)} />}
      </div>
      {chosen ? (
        <div class="listing">
          <FetchList run={run} total={total!} fetches={fetches} chosen={chosen} namesThreads={!filter.thread} />
          <Explanation run={run} record={chosen} />
        </div>
      ) : (
        <p class="empty">{whyEmpty(listing)}</p>
      )}
    </div>
  );
}
