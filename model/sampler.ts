// Each list is in the order of CUDA's enumeration, so an index is the value that both APIs use.
export const addressModes = ['wrap', 'clamp', 'mirror', 'border'] as const;
export const filterModes = ['point', 'linear'] as const;
export const readModes = ['element', 'normalized'] as const;

export type AddressMode = (typeof addressModes)[number];
export type FilterMode = (typeof filterModes)[number];
export type ReadMode = (typeof readModes)[number];

/** A `cudaTextureDesc`. */
export interface Sampler {
  readonly address: readonly [AddressMode, AddressMode, AddressMode];
  readonly filter: FilterMode;
  readonly read: ReadMode;
  readonly normalizedCoords: boolean;
  readonly sRGB: boolean;
  readonly border: readonly [number, number, number, number];
  readonly maxAnisotropy: number;
  readonly mipFilter: FilterMode;
  readonly mipBias: number;
  readonly minLevel: number;
  readonly maxLevel: number;
  readonly disableTrilinearOptimization: boolean;
  readonly seamlessCubemap: boolean;
}

/** What a zeroed `cudaTextureDesc` means. */
export const zeroSampler: Sampler = {
  address: ['wrap', 'wrap', 'wrap'],
  filter: 'point',
  read: 'element',
  normalizedCoords: false,
  sRGB: false,
  border: [0, 0, 0, 0],
  maxAnisotropy: 0,
  mipFilter: 'point',
  mipBias: 0,
  minLevel: 0,
  maxLevel: 0,
  disableTrilinearOptimization: false,
  seamlessCubemap: false,
};

/** The mode that the hardware applies: wrap and mirror need normalized coordinates, and clamp without them. */
export function effectiveAddress(mode: AddressMode, normalizedCoords: boolean): AddressMode {
  return !normalizedCoords && (mode === 'wrap' || mode === 'mirror') ? 'clamp' : mode;
}
