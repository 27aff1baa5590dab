import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../../model/numbers';
import { formatCount, formatValues } from '../../model/numerals';
import type { Run } from '../messages';
import { chooseFetch, setPick } from '../selection';
import { describeArguments, describeThread } from './describe';
import { Swatch } from './swatch';
import type { ListedFetch } from './use-listing';

interface FetchListProps {
  readonly run: Run;
  readonly total: number;
  readonly fetches: readonly ListedFetch[];
  readonly chosen: ListedFetch;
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

export function FetchList({ run, total, fetches, chosen, namesThreads }: FetchListProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const { index } = chosen;

  useLayoutEffect(() => {
    // Not scrollIntoView, which would scroll a narrow panel away from the image that was just clicked.
    const list = box.current!;
    const { offsetTop, offsetHeight } = list.querySelector<HTMLElement>('[aria-selected=true]')!;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop - offsetHeight);
  }, [index]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (move !== undefined) chooseFetch(clamp(index + move, 0, total - 1));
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
          {fetches.map((record) => (
            <tr
              key={record.index}
              id={`fetch-${record.index}`}
              aria-selected={record === chosen}
              onClick={() => chooseFetch(record.index)}
            >
              <td class="muted">{formatCount(record.index + 1)}</td>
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
                <Swatch site={record.site} /> {record.source.line}
              </td>
              <td class={record.landing.outOfRange ? 'numbers stray' : 'numbers'} title={describeArguments(record)}>
                {describeArguments(record, record.function.axes > 2 ? 4 : 6)}
              </td>
              <td class="numbers value" title={formatValues(record.value)}>
                {formatValues(record.value, record.value.length > 1 ? 3 : 6)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
