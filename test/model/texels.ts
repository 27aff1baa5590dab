import { zeroSampler } from '../../model/sampler';
import { TextureUnit } from '../../model/unit/texture-unit';

export const layoutOf = (type, channels, size, more = {}) => ({
  shape: '2D',
  format: { type, channels },
  size,
  levels: 1,
  ...more,
});

export function unitOf(layout, data, sampler = {}, resource = layout.levels > 1 ? 'mipmapped' : 'array') {
  const bytes = data.map((level) => new Uint8Array(level.buffer, level.byteOffset, level.byteLength));
  return new TextureUnit({
    ...layout,
    resource,
    blockView: false,
    sampler: { ...zeroSampler, ...sampler },
    data: bytes,
  });
}

export const floatsOf = (bytes) => [...new Float32Array(Uint8Array.from(bytes).buffer)];
