import type { Readable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';

const sliceMilliseconds = 2;
/** Enough for a message to be read and answered. */
const answerMilliseconds = 5;
/** Messages come in bursts: an edit, then its hints, lenses and actions. */
const burstMilliseconds = 400;

/** One turn of the event loop reads a message, and later ones decode and dispatch it. */
export async function letMessagesIn(): Promise<void> {
  for (let turn = 0; turn < 3; turn++) await setImmediate();
}

/** Keeps background work out of the way of the editor's messages, which share its thread. */
export class Pacer {
  private sliceStart = 0;
  private lastMessage = -Infinity;

  constructor(input: Readable) {
    input.on('data', () => (this.lastMessage = performance.now()));
  }

  /** To be awaited between short steps of background work. */
  pause(): Promise<void> {
    return this.holdBack(answerMilliseconds);
  }

  /** To be awaited before a step that may be long. */
  giveWay(): Promise<void> {
    return this.holdBack(burstMilliseconds);
  }

  /** Once a slice of time is spent, waits for a silence of this length, but not for ever. */
  private async holdBack(silence: number): Promise<void> {
    if (performance.now() - this.sliceStart < sliceMilliseconds) return;
    await letMessagesIn();
    for (let waits = 0; waits < 3; waits++) {
      const rest = this.lastMessage + silence - performance.now();
      if (rest > 0) await setTimeout(rest);
    }
    this.sliceStart = performance.now();
  }
}
