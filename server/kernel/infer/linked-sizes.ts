import type { Launch } from '../../../model/launch';
import type { LinkedSizes } from '../plan';
import type { Geometry } from './geometry';
import { axisOfName, isNamedAsPitch } from './guesses';

/** Where an argument gives the job's length on an axis, all that has that length should change with it. */
export function linkSizes(launch: Launch, { extent, axes }: Geometry): LinkedSizes[] {
  const numbers = launch.arguments.flatMap(({ name, value }) => (value.kind === 'scalar' ? [{ name, ...value }] : []));
  return extent.slice(0, axes).flatMap((length, axis) => {
    const lengths = numbers.filter(({ name, value }) => axisOfName(name) === axis && value === length);
    const pitches = numbers.filter(({ name }) => axis === 0 && isNamedAsPitch(name));
    if (lengths.length === 0 || pitches.some(({ value }) => value % length !== 0)) return [];
    const textures = launch.textures.filter(({ size, shape }) => size[axis] === length && !shape.startsWith('cubemap'));
    const buffers = launch.buffers.filter(({ size }) => size[axis]! % length === 0);
    return {
      leaders: [
        ...lengths.map(({ name }) => `arguments.${name}`),
        ...textures.map(({ name }) => `textures.${name}.size.${axis}`),
      ],
      followers: [
        `grid.${axis}`,
        ...pitches.map(({ name }) => `arguments.${name}`),
        ...buffers.map(({ name }) => `buffers.${name}.size.${axis}`),
      ],
    };
  });
}
