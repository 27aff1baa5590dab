// The images that a launch has, whatever lies behind them.
import type { TexelType } from './format';
import type { Launch, ScalarType } from './launch';
import type { Layout } from './layout';
import type { ImageName } from './trace';

export interface Image extends ImageName, Omit<Layout, 'format'> {
  readonly type: TexelType | ScalarType;
  readonly channels: number;
}

export function imageKey({ kind, name }: ImageName): string {
  return `${kind} ${name}`;
}

export function findImage(launch: Launch, { kind, name }: ImageName): Image | undefined {
  if (kind === 'buffer') {
    const buffer = launch.buffers.find((candidate) => candidate.name === name);
    if (!buffer) return undefined;
    const { type, channels, size } = buffer;
    return { kind, name, type, channels, size, levels: 1, shape: size[2] > 1 ? '3D' : size[1] > 1 ? '2D' : '1D' };
  }
  const texture = launch.textures.find((candidate) => candidate.name === name);
  if (!texture) return undefined;
  const { format, size, levels, shape } = texture;
  return { kind, name, size, levels, shape, ...(kind === 'reads' ? { type: 'u32', channels: 1 } : format) };
}

/** What the kernel wrote, and then the buffers that it left alone. */
export function resultImages(launch: Launch, outputs: readonly ImageName[]): Image[] {
  const written = new Set(outputs.map(imageKey));
  const buffers = launch.buffers.map(({ name }): ImageName => ({ kind: 'buffer', name }));
  const names = [...outputs, ...buffers.filter((buffer) => !written.has(imageKey(buffer)))];
  return names.flatMap((name) => findImage(launch, name) ?? []);
}
