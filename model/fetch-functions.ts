import { type Shape, shapes } from './texture';

export type FetchVariant = 'index' | 'plain' | 'lod' | 'grad' | 'gather' | 'surfaceRead' | 'surfaceWrite';

/** One of CUDA's device functions that reads a texture, or reads or writes a surface. */
export interface FetchFunction {
  readonly name: string;
  readonly shape: Shape;
  readonly variant: FetchVariant;
  /** Coordinate arguments, not counting a layer, a face or a level. */
  readonly axes: 1 | 2 | 3;
}

function functionsOf(shape: Shape): FetchFunction[] {
  const suffix = shape.replace('cubemap', 'Cubemap');
  const isCubemap = shape.startsWith('cubemap');
  const axes = shape.startsWith('1D') ? 1 : shape.startsWith('2D') ? 2 : 3;
  return [
    { name: `tex${suffix}`, shape, variant: 'plain', axes },
    { name: `tex${suffix}Lod`, shape, variant: 'lod', axes },
    { name: `tex${suffix}Grad`, shape, variant: 'grad', axes },
    { name: `surf${suffix}read`, shape, variant: 'surfaceRead', axes: isCubemap ? 2 : axes },
    { name: `surf${suffix}write`, shape, variant: 'surfaceWrite', axes: isCubemap ? 2 : axes },
  ];
}

const all: FetchFunction[] = [
  { name: 'tex1Dfetch', shape: '1D', variant: 'index', axes: 1 },
  { name: 'tex2Dgather', shape: '2D', variant: 'gather', axes: 2 },
  ...shapes.flatMap(functionsOf),
];

export const fetchFunctions: ReadonlyMap<string, FetchFunction> = new Map(all.map((fetch) => [fetch.name, fetch]));

export function isSurfaceAccess({ variant }: FetchFunction): boolean {
  return variant === 'surfaceRead' || variant === 'surfaceWrite';
}
