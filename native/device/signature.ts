// Holds a launch against what the compiler made of the kernel.
import type { Invocation } from '../executor';
import { RunFailure } from '../protocol';

/** The most that all of a kernel's parameters may take. */
const maxParameterBytes = 32_764;

/** The bytes to pass. An argument that has none stands for zeros. `sizes` is absent where the driver cannot tell. */
export function passedArguments(given: Invocation['arguments'], sizes: readonly number[] | undefined): Uint8Array[] {
  if (sizes && given.length !== sizes.length) {
    throw new RunFailure(
      'refused',
      `The kernel takes ${sizes.length} arguments, and the launch gives ${given.length}.`,
    );
  }
  return given.map(({ name, bytes }, i) => {
    if (bytes.length === 0) return new Uint8Array(maxParameterBytes);
    if (!sizes || bytes.length === sizes[i]) return bytes;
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
