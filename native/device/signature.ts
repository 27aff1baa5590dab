// Holds a launch against what the compiler made of the kernel.
import type { Invocation } from '../executor';
import { RunFailure } from '../protocol';

export function checkArguments(given: Invocation['arguments'], sizes: readonly number[]): void {
  if (given.length !== sizes.length) {
    throw new RunFailure(
      'refused',
      `The kernel takes ${sizes.length} arguments, and the launch gives ${given.length}.`,
    );
  }
  given.forEach(({ name, bytes }, i) => {
    if (bytes.length === sizes[i]) return;
    throw new RunFailure(
      'refused',
      `The parameter \`${name}\` takes ${sizes[i]} bytes, and the launch gives ${bytes.length}.`,
    );
  });
}

export function checkSymbol({ name, bytes }: Invocation['symbols'][number], size: number): void {
  if (bytes.length <= size) return;
  throw new RunFailure(
    'refused',
    `The variable \`${name}\` holds ${size} bytes, and the launch gives ${bytes.length}.`,
  );
}
