// How launches and textures are put into words, for the terminal and for the editor's views.
import { counted } from '../../model/counted';
import { isBlockType } from '../../model/format';
import type { Dimensions } from '../../model/launch';
import { effectiveAddress } from '../../model/sampler';
import type { TextureDescription } from '../../model/texture';
import { describeType } from '../../model/validity';
import type { CapturedObject } from './format';
import type { SeenKernel } from './observer';

function describeSize([x, y, z]: Dimensions): string {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).join(' × ');
}

export function describeGeometry({ grid, block }: { readonly grid: Dimensions; readonly block: Dimensions }): string {
  return `grid ${describeSize(grid)}, block ${describeSize(block)}`;
}

export function describeLaunchCount({ launches, graphNodes }: SeenKernel): string {
  if (launches === undefined) return 'launched';
  const inGraphs = graphNodes ? `, and ${graphNodes} in CUDA graphs that cannot be captured` : '';
  return counted(launches, 'launch', 'launches') + inGraphs;
}

export function summarizeTexture({ size, format, sampler }: TextureDescription): string {
  return `${describeSize(size)} · ${format.type}${format.channels > 1 && !isBlockType(format.type) ? `×${format.channels}` : ''} · ${sampler.filter}`;
}

type StateRow = readonly [label: string, text: string];

function resourceState({ resource, shape, size, format, blockView, levels }: TextureDescription): StateRow[] {
  const memory = {
    array: `${shape} array`,
    mipmapped: `${shape} array, ${levels} levels`,
    linear: 'linear memory',
    pitch2D: 'pitched memory',
  };
  return [
    ['resource', memory[resource]],
    ['size', describeSize(size)],
    ['format', `${format.channels} × ${describeType(format.type)}${blockView ? ', through a view' : ''}`],
  ];
}

/** Leaves out what cannot bear on this texture. */
function samplerState({ resource, shape, sampler }: TextureDescription): StateRow[] {
  const modes = sampler.address.slice(0, shape.startsWith('1D') ? 1 : shape === '3D' ? 3 : 2);
  const address = modes.map((mode) => {
    const applied = effectiveAddress(mode, sampler.normalizedCoords);
    return applied === mode ? mode : `${mode} (acts as ${applied})`;
  });
  const rows: (StateRow | false)[] = [
    ['filter', sampler.filter],
    ['address', address.join(', ')],
    modes.includes('border') && ['border', sampler.border.join(', ')],
    ['coordinates', sampler.normalizedCoords ? 'normalized' : 'texels'],
    ['read', `${sampler.read === 'normalized' ? 'normalized float' : 'element type'}${sampler.sRGB ? ', sRGB' : ''}`],
    resource === 'mipmapped' && [
      'mip levels',
      `${sampler.mipFilter}, ${sampler.minLevel} to ${sampler.maxLevel}, bias ${sampler.mipBias}`,
    ],
    sampler.maxAnisotropy > 1 && ['anisotropy', String(sampler.maxAnisotropy)],
  ];
  return rows.filter((row) => row !== false);
}

export function objectState({ kind, description }: CapturedObject): StateRow[] {
  return [...resourceState(description), ...(kind === 'texture' ? samplerState(description) : [])];
}

export function describeObjects(objects: readonly CapturedObject[]): string[] {
  return objects.flatMap((object) => [
    `  ${object.kind} ${object.handle}`,
    ...objectState(object).map(([label, text]) => `    ${label.padEnd(12)} ${text}`),
  ]);
}
