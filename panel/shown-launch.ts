import type { Launch } from '../model/launch';

/** The launch without its texels and tables, which the panel gets in tiles. */
export function shownLaunch(launch: Launch): Launch {
  const emptied = <Holder extends Pick<Launch['textures'][number], 'data'>>(holder: Holder): Holder => {
    const { kind } = holder.data;
    if (kind === 'value') return { ...holder, data: { kind, value: { kind: 'array', items: [] } } };
    return kind === 'bytes' ? { ...holder, data: { kind, bytes: new Uint8Array() } } : holder;
  };
  return { ...launch, textures: launch.textures.map(emptied), buffers: launch.buffers.map(emptied) };
}
