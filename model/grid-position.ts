// A thread's place in the whole grid: blockIdx * blockDim + threadIdx.
import type { Dimensions, Launch } from './launch';
import type { ThreadId } from './trace';

function onEachAxis(value: (axis: 0 | 1 | 2) => number): Dimensions {
  return [value(0), value(1), value(2)];
}

export function gridPosition({ block }: Pick<Launch, 'block'>, id: ThreadId): Dimensions {
  return onEachAxis((axis) => id.block[axis] * block[axis] + id.thread[axis]);
}

/** The thread at a position, or the nearest that the grid has. */
export function threadAt({ grid, block }: Pick<Launch, 'grid' | 'block'>, position: readonly number[]): ThreadId {
  const within = onEachAxis((axis) => Math.min(position[axis] ?? 0, grid[axis] * block[axis] - 1));
  return {
    block: onEachAxis((axis) => Math.floor(within[axis] / block[axis])),
    thread: onEachAxis((axis) => within[axis] % block[axis]),
  };
}
