// The panel's end of the connection to its host.
import { type Signal, signal } from '@preact/signals';
import type { Command, HostApi, PanelState, Query, StoredState, ToPanel } from './messages';

declare function acquireVsCodeApi(): HostApi;

/** These may rerun the kernel. The runner answers in turn, so they let the images of the same frame go first. */
const slowQueries: readonly Query['name'][] = ['points', 'fetches', 'writer', 'accuracy'];

const api = acquireVsCodeApi();
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
const remembered = new Map<string, Signal<unknown>>();
let stored = api.getState() ?? {};
let lastQuery = 0;

export const panelState = signal<PanelState>();
export const progress = signal<number>();

export function connect(): void {
  window.addEventListener('message', (event: MessageEvent<ToPanel>) => receive(event.data));
  api.postMessage({ kind: 'ready' });
}

export function send(command: Command): void {
  api.postMessage(command);
}

export function ask(query: Query): Promise<unknown> {
  const id = ++lastQuery;
  return new Promise((resolve, reject) => {
    waiting.set(id, { resolve, reject });
    const post = (): void => api.postMessage({ kind: 'query', id, query });
    if (slowQueries.includes(query.name)) setTimeout(post);
    else post();
  });
}

/** The one signal under `key`. Its value outlives a reload of the editor. */
export function persistent<Value>(key: string, initial: Value): Signal<Value> {
  let value = remembered.get(key);
  if (!value) {
    value = signal(stored.view?.[key] ?? initial);
    value.subscribe((current) => store({ view: { ...stored.view, [key]: current } }));
    remembered.set(key, value);
  }
  return value as Signal<Value>;
}

function store(change: StoredState): void {
  stored = { ...stored, ...change };
  api.setState(stored);
}

function receive(message: ToPanel): void {
  switch (message.kind) {
    case 'state':
      progress.value = undefined;
      panelState.value = message.state;
      return;
    case 'progress':
      progress.value = message.done;
      if (panelState.value?.busy === false) panelState.value = { ...panelState.value, busy: true };
      return;
    case 'remember':
      return store({ memento: message.memento });
    case 'answer':
      waiting.get(message.id)?.resolve(message.value);
      waiting.delete(message.id);
      return;
    case 'refusal':
      waiting.get(message.id)?.reject(new Error(message.reason));
      waiting.delete(message.id);
  }
}
