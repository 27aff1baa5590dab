import type { Launch, LaunchTexture } from '../../model/launch';
import { encodeValue } from '../../model/value-layout';

/** Whether the kernel has a surface on this array and no texture, so that no sampler applies. */
export function isOnlySurface({ name, handles }: LaunchTexture, launch: Launch): boolean {
  if (handles) return handles.texture === undefined;
  const uses = [...launch.arguments, ...launch.symbols]
    .flatMap(({ value }) => encodeValue(value).relocations)
    .filter(({ target }) => target.kind !== 'pointer' && target.name === name);
  return uses.length > 0 && uses.every(({ target }) => target.kind === 'surface');
}
