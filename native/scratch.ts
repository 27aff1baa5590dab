import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Freeable } from './executor';

/** A new private folder, which `free` removes. */
export function scratchFolder(parent = tmpdir()): Freeable & { readonly path: string } {
  const folder = mkdtempSync(path.join(parent, 'texelscope-'));
  return { path: folder, free: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}
