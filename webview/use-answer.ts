import { signal } from '@preact/signals';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ask, panelState } from './host';
import type { Queries, Query } from './messages';

export interface Answer<Value> {
  /** While a new answer is on its way this is the one before, so that nothing flickers. */
  readonly value?: Value;
  readonly refusal?: string;
  readonly pending: boolean;
}

/** How many components wait for an answer. */
export const pendingAnswers = signal(0);

/** The earliest run that would give the same answer about `topic`. */
function answeringRun(run: number, topic: object | undefined): number {
  const current = panelState.peek()?.run;
  const isTexture = topic && 'kind' in topic && topic.kind === 'texture';
  return (isTexture && current?.id === run && current.texelsAsIn) || run;
}

/** Asks the host whenever the question changes. One question is out at a time, so a fast pan skips those between. */
export function useAnswer<Name extends keyof Queries>(
  run: number | undefined,
  name: Name,
  args: Parameters<Queries[Name]> | undefined,
): Answer<ReturnType<Queries[Name]>> {
  type Value = ReturnType<Queries[Name]>;
  const key = run === undefined || !args ? undefined : JSON.stringify([answeringRun(run, args[0]), name, args]);
  const [settled, setSettled] = useState<{ key?: string; value?: Value; refusal?: string }>({});
  const asking = useRef(false);
  const pending = key !== undefined && key !== settled.key;

  useLayoutEffect(() => {
    if (!pending || asking.current) return;
    asking.current = true;
    void ask({ run, name, args } as Query)
      .then(
        (value) => ({ key, value: value as Value }),
        (error: Error) => ({ key, refusal: error.message }),
      )
      .then((answer) => {
        asking.current = false;
        setSettled(answer);
      });
  });

  useEffect(() => {
    if (key === undefined) setSettled({});
  }, [key]);

  useLayoutEffect(() => {
    if (!pending) return undefined;
    pendingAnswers.value++;
    return () => void pendingAnswers.value--;
  }, [pending]);

  if (key === undefined) return { pending };
  return { value: settled.value, refusal: pending ? undefined : settled.refusal, pending };
}
