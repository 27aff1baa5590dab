// Lays the user's settings over a launch. Pure and light: it runs on every change in the panel.
import type { Launch } from '../../model/launch';
import { isWithin } from '../../model/setting-path';
import { valueAt, withValueAt } from './launch-paths';
import { checkOverrides, type Overrides } from './override-schema';
import type { LinkedSizes } from './plan';

/** Whether the launch has that part, and with as many lanes. */
function fits(launch: Launch, path: string, value: unknown): boolean {
  const present = valueAt(launch, path);
  const lanes = (of: unknown): number | undefined => (Array.isArray(of) ? of.length : undefined);
  return present !== undefined && lanes(present) === lanes(value);
}

/** The paths that `applyOverrides` passes over, as after a parameter was renamed. */
export function staleOverrides(launch: Launch, overrides: Overrides): string[] {
  return Object.keys(overrides).filter((path) => !fits(launch, path, overrides[path]));
}

/** The sizes that were not overridden follow those that were. Throws on a value that its setting cannot have. */
export function applyOverrides(base: Launch, overrides: Overrides, linkedSizes: readonly LinkedSizes[] = []): Launch {
  checkOverrides(overrides);
  // Sorted, so that a part is set after the whole that holds it.
  const paths = Object.keys(overrides)
    .filter((path) => fits(base, path, overrides[path]))
    .sort();
  const origins = { ...base.origins };
  let launch = base;
  for (const path of paths) {
    const value = overrides[path];
    launch = withValueAt(launch, path, typeof valueAt(base, path) === 'number' ? Number(value) : value);
    for (const inner of Object.keys(origins)) if (isWithin(inner, path)) delete origins[inner];
    origins[path] = { kind: 'user' };
  }

  const numberAt = (of: Launch, path: string): number => valueAt(of, path) as number;
  const scale = (path: string, times: number, over: number): void => {
    if (times === over || times < 1 || paths.some((set) => isWithin(path, set))) return;
    launch = withValueAt(launch, path, Math.ceil((numberAt(launch, path) * times) / over));
    origins[path] = { kind: 'default' };
  };
  for (const { leaders, followers } of linkedSizes) {
    const changed = leaders.find((path) => numberAt(launch, path) !== numberAt(base, path));
    if (!changed) continue;
    const [now, before] = [numberAt(launch, changed), numberAt(base, changed)];
    for (const path of [...leaders, ...followers]) scale(path, now, before);
  }
  base.block.forEach((threads, axis) => scale(`grid.${axis}`, threads, launch.block[axis]!));
  return { ...launch, origins };
}
