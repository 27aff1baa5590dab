// The parts of a fetch, as text.
import { gridPosition } from '../../model/grid-position';
import type { Launch } from '../../model/launch';
import { formatValue, formatValues } from '../../model/numerals';
import type { AddressMode } from '../../model/sampler';
import type { ThreadId } from '../../model/trace';
import type { AxisFootprint } from '../../model/unit/footprint';
import type { ListedFetch } from './use-listing';

const weightSteps = 256;

export const faceNames = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];

const redirections: Record<AddressMode, string> = {
  clamp: 'clamped',
  wrap: 'wrapped',
  mirror: 'mirrored',
  border: 'outside',
};

/** How many of x, y and z a size uses. */
export function usedAxes(size: readonly number[]): number {
  return Math.max(1, size.findLastIndex((length) => length > 1) + 1);
}

export function launchAxes({ grid, block }: Launch): number {
  return usedAxes(grid.map((blocks, axis) => blocks * block[axis]!));
}

export function describeThread(launch: Launch, thread: ThreadId): string {
  return formatValues(gridPosition(launch, thread).slice(0, launchAxes(launch)));
}

/** The arguments after the handle. */
export function describeArguments({ function: fetch, at }: ListedFetch, digits?: number): string {
  const gradient = (name: 'dPdx' | 'dPdy'): string => `${name} ${formatValues(at[name].slice(0, fetch.axes), digits)}`;
  const hasLayer = fetch.shape.endsWith('Layered') || (fetch.shape === 'cubemap' && fetch.axes === 2);
  return [
    ...[at.x, at.y, at.z].slice(0, fetch.axes).map((value) => formatValue(value, digits)),
    ...(hasLayer ? [`layer ${at.layer}`] : []),
    ...(fetch.variant === 'lod' ? [`level ${formatValue(at.level, digits)}`] : []),
    ...(fetch.variant === 'grad' ? [gradient('dPdx'), gradient('dPdy')] : []),
    ...(fetch.variant === 'gather' ? [`channel ${at.component}`] : []),
  ].join(', ');
}

/** In the hardware's own steps, where it is a whole number of them. */
export function describeWeight(weight: number): string {
  const steps = weight * weightSteps;
  return Number.isInteger(steps) && weight !== 1 ? `${steps}/${weightSteps}` : formatValue(weight, 4);
}

/** "8.25 of 128: 192/256 of the way from texel 7 to texel 8". */
export function describeAxis({ coordinate, size, mode, outOfRange, texels, fraction }: AxisFootprint): string {
  const [first, second] = texels.map((texel) => (texel < 0 ? 'the border' : `texel\u00a0${texel}`));
  const blended = fraction > 0 && first !== second;
  const read = blended ? `${describeWeight(fraction)} of the way from ${first} to ${second}` : first;
  return `${formatValue(coordinate, 7)} of ${size}${outOfRange ? `, ${redirections[mode]}` : ''}: ${read}`;
}
