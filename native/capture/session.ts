// One run of `texelscope capture`, from the command to what came of it.
import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import path from 'node:path';
import { counted } from '../../model/counted';
import type { RunFinding } from './checks';
import { Observer, type SeenKernel } from './observer';
import { type Ending, runObserved } from './program';
import { type CaptureRequest, Recorder } from './recorder';

export interface Session {
  readonly command: readonly string[];
  readonly library: string;
  readonly check: boolean;
  readonly capture?: CaptureRequest;
  readonly tell: (news: string) => void;
}

export interface SessionReport {
  readonly ending: Ending;
  /** Those that use textures or surfaces. */
  readonly kernels: readonly SeenKernel[];
  readonly graphLaunches: number;
  readonly findings: readonly RunFinding[];
  /** The path of the capture, if one was written. */
  readonly captured?: string;
  /** Why the job could not be done, if it could not. */
  readonly failure?: string;
}

export function describeEnding(ending: Ending): string {
  return 'signal' in ending ? `was ended by ${ending.signal}` : `exited with status ${ending.status}`;
}

export function isSuccess(ending: Ending): boolean {
  return 'status' in ending && ending.status === 0;
}

function whyNotLaunched({ kernel, launch }: CaptureRequest, observer: Observer, ending: Ending): string {
  const { kernels, graphLaunches, usedCuda } = observer;
  if (!isSuccess(ending)) return `the program ${describeEnding(ending)} before it`;
  if (!usedCuda) return 'the program never started CUDA';
  const wanted = kernels.filter(({ isWanted }) => isWanted);
  const launches = wanted.reduce((sum, each) => sum + (each.launches ?? 0), 0);
  const graphAdvice = 'A launch inside a graph cannot be reached; launch the kernel once outside it';
  if (wanted.some(({ graphNodes }) => graphNodes)) {
    const outside = launches > 0 ? `, and ${counted(launches, 'time')} outside it` : ' only';
    return `${kernel} ran in a CUDA graph${outside}. ${graphAdvice}`;
  }
  if (launches >= launch) return `no one process launched ${kernel} that often`;
  if (launches > 0) return `${kernel} ran only ${counted(launches, 'time')}`;
  if (wanted.length > 0) return 'the program ended before it';
  if (graphLaunches > 0) return `${kernel} never ran outside a CUDA graph. ${graphAdvice}`;
  const others = [...new Set(kernels.filter(({ usesTextures }) => usesTextures).map(({ name }) => name))];
  return `${kernel} never ran${others.length > 0 ? `. These kernels used textures: ${others.join(', ')}` : ''}`;
}

/** Better found out before a long run than after it. */
async function checkWritable(output: string): Promise<void> {
  const folder = path.dirname(output);
  await access(folder, constants.W_OK).catch(() => {
    throw new Error(`Cannot write ${output}: ${folder} is not a folder that you can write to.`);
  });
  const existing = await stat(output).catch(() => undefined);
  if (existing && !existing.isFile()) throw new Error(`Cannot write ${output}: it is not a plain file.`);
}

export async function runSession({ command, library, check, capture, tell }: Session): Promise<SessionReport> {
  if (capture) await checkWritable(capture.output);
  const recorder = capture && new Recorder(capture, path.basename(command[0]!), tell);
  const observer = new Observer(check, recorder);
  const ending = await runObserved(command, library, observer).finally(() => recorder?.close());

  const trouble = [...observer.troubles].join('; ');
  let failure = trouble ? `Could not follow the program: ${trouble}.` : undefined;
  if (recorder && !recorder.isCaptured) {
    const cause = recorder.failure ?? (trouble || whyNotLaunched(capture, observer, ending));
    failure = `Launch ${capture.launch} of ${capture.kernel} was not captured: ${cause}.`;
  }
  // A program that fails is not expected to tidy up.
  const leaks = isSuccess(ending) ? await observer.checks.leakFindings() : [];
  return {
    ending,
    kernels: observer.kernels.filter(({ usesTextures }) => usesTextures),
    graphLaunches: observer.graphLaunches,
    findings: [...(await observer.checks.findings()), ...leaks],
    captured: recorder?.isCaptured ? path.resolve(capture!.output) : undefined,
    failure,
  };
}
