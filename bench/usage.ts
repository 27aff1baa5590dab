// What other processes cost. Memory comes from /proc, so it is known only on Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

export interface Usage {
  readonly seconds: number;
  readonly megabytes: number;
  /** Whether it was stopped at the time limit. */
  readonly wasStopped: boolean;
}

export function megabytesOf(pid: number | undefined, measure: 'VmRSS' | 'VmHWM'): number {
  try {
    return Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  } catch {
    return NaN;
  }
}

/** Throws where the program exits with a status above `worstStatus`. */
export async function usageOf(
  [program, ...parameters]: readonly string[],
  worstStatus: number,
  limitSeconds = 120,
): Promise<Usage> {
  const start = performance.now();
  const child = spawn(program!, parameters, { stdio: 'ignore', timeout: Math.ceil(limitSeconds * 1000) });
  let megabytes = NaN;
  const watch = setInterval(() => (megabytes = megabytesOf(child.pid, 'VmHWM') || megabytes), 20);
  const [status] = (await once(child, 'exit').finally(() => clearInterval(watch))) as [number | null];
  if (!child.killed && (status === null || status > worstStatus))
    throw new Error(`${[program, ...parameters].join(' ')} failed.`);
  return { seconds: (performance.now() - start) / 1000, megabytes, wasStopped: child.killed };
}

export function describeUsage({ seconds, megabytes, wasStopped }: Usage): string {
  return `${wasStopped ? 'over ' : ''}${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
}
