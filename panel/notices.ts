import type { RunSummary } from '../model/trace';
import { RunFailure } from '../native/protocol';
import type { Notice } from '../webview/messages';

export function failureNotices(error: unknown): Notice[] {
  const messages = error instanceof RunFailure ? error.messages : [];
  return [
    { severity: 'error', text: (error as Error).message },
    ...messages.map(({ severity, message, at }) => ({ severity, text: message, at })),
  ];
}

/** For the `notes` of a plan or a run. */
export function noteNotices({ notes }: Pick<RunSummary, 'notes'>): Notice[] {
  return notes.map((text) => ({ severity: 'info', text }));
}
