import { afterAll, describe } from 'vitest';
import type { Backend } from '../../model/trace';
import type { RunnerSettings } from '../../native/protocol';
import type { Runner } from '../../native/runner-client';
import { hasGpu, newRunner } from './launches';

/** Defines the same tests for both executors. */
export function onEachExecutor(define: (runner: Runner, backend: Backend) => void, settings?: RunnerSettings): void {
  for (const backend of ['cpu', 'gpu'] as const) {
    describe.skipIf(backend === 'gpu' && !hasGpu)(`on the ${backend}`, () => {
      const runner = newRunner(settings);
      afterAll(() => runner.dispose());
      define(runner, backend);
    });
  }
}
