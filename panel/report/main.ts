// Runs in a report, ahead of the panel, and is to it what the editor would be.
import { type HostApi, replyTo, type ToHost, type ToPanel } from '../../webview/messages';
import { playback } from './playback';
import { recordingElementId, unpack } from './recording';

const packed = atob(document.getElementById(recordingElementId)!.textContent);
const recording = unpack(new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i)));
const answers: Partial<Record<string, (...args: never[]) => unknown>> = playback(recording);

function post(message: ToPanel): void {
  window.dispatchEvent(new MessageEvent('message', { data: message }));
}

async function receive(message: ToHost): Promise<void> {
  if (message.kind === 'ready') post({ kind: 'state', state: recording.state });
  if (message.kind !== 'query') return;
  const { name, args } = message.query;
  post(await replyTo(message.id, () => answers[name]!(...(args as never[]))));
}

const api: HostApi = {
  // In a task of its own, so that the panel paints between answers.
  postMessage: (message) => void setTimeout(() => void receive(message)),
  getState: () => undefined,
  setState: () => undefined,
};

Object.assign(window, { acquireVsCodeApi: () => api });
