// The names that CUDA 12 removed, and what stands for each in the binding header.

export const headerNamespace = 'texbind';

export const templateTypes: ReadonlyMap<string, string> = new Map([
  ['texture', 'Texture'],
  ['surface', 'Surface'],
]);

/** The base types of the C interface, which say nothing of the texel. */
export const erasedTypes: ReadonlyMap<string, string> = new Map([
  ['textureReference', 'TextureBase'],
  ['surfaceReference', 'SurfaceBase'],
]);

export interface LegacyFunction {
  readonly replacement: string;
  /** Which argument is the reference. */
  readonly argument: number;
  readonly binds: boolean;
}

export const legacyFunctions: ReadonlyMap<string, LegacyFunction> = new Map([
  ['cudaBindTexture', { replacement: 'bindTexture', argument: 1, binds: true }],
  ['cudaBindTexture2D', { replacement: 'bindTexture2D', argument: 1, binds: true }],
  ['cudaBindTextureToArray', { replacement: 'bindTextureToArray', argument: 0, binds: true }],
  ['cudaBindTextureToMipmappedArray', { replacement: 'bindTextureToMipmappedArray', argument: 0, binds: true }],
  ['cudaBindSurfaceToArray', { replacement: 'bindSurfaceToArray', argument: 0, binds: true }],
  ['cudaUnbindTexture', { replacement: 'unbindTexture', argument: 0, binds: false }],
  ['cudaGetTextureAlignmentOffset', { replacement: 'getAlignmentOffset', argument: 1, binds: false }],
  ['cudaGetTextureReference', { replacement: 'getBinding', argument: 1, binds: false }],
  ['cudaGetSurfaceReference', { replacement: 'getBinding', argument: 1, binds: false }],
]);
