import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatCount, formatValues } from '../../model/numerals';
import type { FetchPage, FetchRecord, RunSummary } from '../../model/trace';
import type { Run } from '../messages';
import { chooseFetch, setPick } from '../selection';
import { clamp } from '../viewer/camera';
import { describeArguments, describeThread, functionOf } from './describe';
import { Swatch } from './swatch';

interface FetchListProps {
  readonly run: Run;
  readonly summary: RunSummary;
  readonly page: FetchPage;
  readonly chosen: FetchRecord;
  /** The fetches are of several threads. */
  readonly namesThreads: boolean;
}

const moves: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export function FetchList({ run, summary, page, chosen, namesThreads }: FetchListProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const index = page.offset + page.fetches.indexOf(chosen);

  useLayoutEffect(() => {
    // Not scrollIntoView, which would scroll a narrow panel away from the image that was just clicked.
    const list = box.current!;
    const { offsetTop, offsetHeight } = list.querySelector<HTMLElement>('[aria-selected=true]')!;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop - offsetHeight);
  }, [index]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (move !== undefined) chooseFetch(clamp(index + move, 0, page.total - 1));
    else if (event.key === 'Enter' && namesThreads) setPick({ kind: 'thread', thread: chosen.thread });
    else return;
    event.preventDefault();
  };

  return (
    <div class="fetch-list" ref={box}>
      <table
        role="grid"
        aria-label="Fetches"
        tabIndex={0}
        aria-activedescendant={`fetch-${index}`}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr>
            <th>#</th>
            {namesThreads && <th>Thread</th>}
            <th>Line</th>
            <th>Coordinates</th>
            <th>Value</th>
          </tr>
        </thead>
        <tbody>
          {page.fetches.map((record, row) => (
            <tr
              key={row}
              id={`fetch-${page.offset + row}`}
              aria-selected={record === chosen}
              onClick={() => chooseFetch(page.offset + row)}
            >
              <td class="muted">{formatCount(page.offset + row + 1)}</td>
              {namesThreads && (
                <td>
                  <button
                    type="button"
                    class="link"
                    tabIndex={-1}
                    title="List this thread's fetches (Enter)"
                    onClick={(event) => {
                      event.stopPropagation();
                      setPick({ kind: 'thread', thread: record.thread });
                    }}
                  >
                    {describeThread(run.launch, record.thread)}
                  </button>
                </td>
              )}
              <td>
                <Swatch site={record.site} /> {summary.sites[record.site]?.line}
              </td>
              <td class={record.footprint?.axes.some((axis) => axis.outOfRange) ? 'stray' : undefined}>
                {describeArguments(functionOf(summary, record), record, 6)}
              </td>
              <td>{formatValues(record.value, record.value.length > 1 ? 3 : 6)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
