/** The arguments of one fetch. Mutable, so that a hot loop can fill one object again and again. */
export interface FetchArguments {
  /** Coordinates as the kernel passed them: floats, the index of `tex1Dfetch`, or a surface's byte offset and row. */
  x: number;
  y: number;
  z: number;
  /** The layer; on a cubemap surface, the face or the layer-face. */
  layer: number;
  /** The level of detail of a `Lod` function. */
  level: number;
  /** The channel that `tex2Dgather` collects. */
  component: number;
  /** The gradients of a `Grad` function. */
  readonly dPdx: [number, number, number];
  readonly dPdy: [number, number, number];
}

export function fetchArguments(given: Partial<FetchArguments> = {}): FetchArguments {
  return { x: 0, y: 0, z: 0, layer: 0, level: 0, component: 0, dPdx: [0, 0, 0], dPdy: [0, 0, 0], ...given };
}
