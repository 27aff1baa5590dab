// The driver API's numbers for what model/ names.
import type { BlockType, TexelType } from '../../model/format';

/** `CUarray_format`. The sRGB twin of BC1, BC2, BC3 and BC7 is the next number. */
export const arrayFormats: Readonly<Record<TexelType, number>> = {
  u8: 0x01,
  u16: 0x02,
  u32: 0x03,
  s8: 0x08,
  s16: 0x09,
  s32: 0x0a,
  f16: 0x10,
  f32: 0x20,
  bc1: 0x91,
  bc2: 0x93,
  bc3: 0x95,
  bc4: 0x97,
  bc4s: 0x98,
  bc5: 0x99,
  bc5s: 0x9a,
  bc6h: 0x9b,
  bc6hs: 0x9c,
  bc7: 0x9d,
};

export const typesWithSrgbTwin: readonly TexelType[] = ['bc1', 'bc2', 'bc3', 'bc7'];

/** `CUresourceViewFormat`. */
export const viewFormats: Readonly<Record<BlockType, number>> = {
  bc1: 0x19,
  bc2: 0x1a,
  bc3: 0x1b,
  bc4: 0x1c,
  bc4s: 0x1d,
  bc5: 0x1e,
  bc5s: 0x1f,
  bc6h: 0x20,
  bc6hs: 0x21,
  bc7: 0x22,
};

/** `CU_TRSF_*`. */
export const samplerFlags = {
  readAsInteger: 0x01,
  normalizedCoords: 0x02,
  sRGB: 0x10,
  disableTrilinearOptimization: 0x20,
  seamlessCubemap: 0x40,
} as const;

/** `CUDA_ARRAY3D_*`. */
export const arrayFlags = { layered: 0x01, surface: 0x02, cubemap: 0x04, gather: 0x08 } as const;
