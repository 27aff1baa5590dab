import type { RunSummary } from '../model/trace';
import { describeError } from '../native/device/compiler-log';
import { RunFailure } from '../native/protocol';
import type { Notice } from '../webview/messages';

export function failureNotices(error: unknown): Notice[] {
  const messages = error instanceof RunFailure ? error.messages : [];
  const { message: whole } = error as Error;
  // The first error follows, with a link, so the headline need not quote it.
  const text = messages[0] ? whole.replace(`: ${describeError(messages[0])}`, ':') : whole;
  return [
    { severity: 'error', text },
    ...messages.map(({ severity, message, at }) => ({ severity, text: message, at })),
  ];
}

/** For the `notes` of a plan or a run. */
export function noteNotices({ notes }: Pick<RunSummary, 'notes'>): Notice[] {
  return notes.map((text) => ({ severity: 'info', text }));
}
