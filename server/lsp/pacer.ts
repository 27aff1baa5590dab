import { setImmediate, setTimeout } from 'node:timers/promises';

const sliceMilliseconds = 3;
const quietMilliseconds = 30;

/** Keeps background work out of the way of the user's requests, which share its thread. */
export class Pacer {
  private sliceStart = 0;
  private lastRequest = -Infinity;

  noteRequest(): void {
    this.lastRequest = performance.now();
  }

  /** To be awaited between steps of background work. Requests come in bursts, so it holds back after one. */
  async pause(): Promise<void> {
    if (performance.now() - this.sliceStart < sliceMilliseconds) return;
    // One turn of the event loop reads a message, and later ones decode and dispatch it.
    for (let turn = 0; turn < 3; turn++) await setImmediate();
    if (performance.now() - this.lastRequest < quietMilliseconds) await setTimeout(quietMilliseconds);
    this.sliceStart = performance.now();
  }
}
