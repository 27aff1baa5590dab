import type { Format } from './format';
import type { Sampler } from './sampler';

/** In the order of `cudaResourceType`. */
export const resourceKinds = ['array', 'mipmapped', 'linear', 'pitch2D'] as const;
export type ResourceKind = (typeof resourceKinds)[number];

export const shapes = ['1D', '2D', '3D', '1DLayered', '2DLayered', 'cubemap', 'cubemapLayered'] as const;
export type Shape = (typeof shapes)[number];

/** Everything about a texture but its texels. */
export interface TextureDescription {
  readonly resource: ResourceKind;
  readonly shape: Shape;
  readonly format: Format;
  /** In texels, 1 on unused axes. The third is the depth, or the number of layers and faces. */
  readonly size: readonly [number, number, number];
  readonly levels: number;
  /** Compressed blocks read through a resource view of an integer array, not from a native compressed array. */
  readonly blockView: boolean;
  readonly sampler: Sampler;
}

export interface Texture extends TextureDescription {
  /** One entry for each mip level: texels or blocks, tightly packed, x fastest. */
  readonly data: readonly Uint8Array[];
}
