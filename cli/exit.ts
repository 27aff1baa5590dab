export const exitStatus = {
  fine: 0,
  /** Errors or warnings were found, or something was left unmigrated. */
  problemsFound: 1,
  couldNotRun: 2,
} as const;

/** Ends the process once its output is written. Left alone, it would wait for WebAssembly that is still being optimized. */
export async function exit(status: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(status);
}
