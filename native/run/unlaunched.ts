import type { Launch } from '../../model/launch';
import { bufferBytes } from '../../model/value-layout';
import type { Lease } from './cache';
import { type Contents, onHost } from './images';
import { loadInputs } from './inputs';

/** The images of a launch as they are before it. This needs neither a GPU nor a compiler. */
export function unlaunchedContents(launch: Launch, lease: Lease): Contents {
  const inputs = loadInputs(launch, lease);
  const buffers = inputs.buffers.map(
    (buffer) => [buffer.name, onHost(buffer.bytes ?? new Uint8Array(bufferBytes(buffer)))] as const,
  );
  return { inputs, buffers: new Map(buffers), reads: new Map(), surfaces: new Map() };
}
