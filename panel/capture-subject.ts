// A capture, together with its kernel's current source where there is one.
import type { Launch } from '../model/launch';
import type { RunSummary } from '../model/trace';
import { planFrom } from '../native/capture/kernel-source';
import type { Capture } from '../native/capture/reader';
import { changedImages, fitsCapture, instantiationOf, recordedLaunch, replayLaunch } from '../native/capture/replay';
import { displayName, parseSignature } from '../native/capture/signature';
import { judgeReplay } from '../native/capture/verdict';
import type { Runner } from '../native/runner-client';
import type { SamplePlan, SampleRequest } from '../server/kernel/plan';
import { failureNotices, noteNotices } from './notices';
import type { Notice, Prepared, Subject } from './subject';

/** The file that defines the kernel, and how to read it as it now stands. */
export interface KernelFile {
  readonly file: string;
  read(): PromiseLike<string>;
  plan(request: SampleRequest): PromiseLike<SamplePlan>;
}

/** The overload that was captured, or else the first. */
async function planKernel(capture: Capture, { file, read, plan }: KernelFile): Promise<SamplePlan> {
  const instantiation = instantiationOf(capture);
  const planOf = (kernel: string): Promise<SamplePlan> =>
    planFrom(file, read, (planned) => plan({ file: planned, kernel, instantiation }));
  const { name } = parseSignature(capture.kernel);
  const first = await planOf(name);
  let candidate: SamplePlan | undefined = first;
  for (let overload = 2; candidate && !fitsCapture(capture, candidate.launch); overload++) {
    const next: SamplePlan | undefined = await planOf(`${name}#${overload}`).catch(() => undefined);
    candidate = next?.kernel.name.endsWith(`#${overload}`) ? next : undefined;
  }
  return candidate ?? first;
}

async function capturedMemory(capture: Capture, inferred?: Launch): Promise<NonNullable<Prepared['captured']>> {
  const launch = await recordedLaunch(capture, inferred);
  return { launch, outputs: changedImages(capture, launch) };
}

export async function planReplay(
  capture: Capture,
  kernelFile: KernelFile,
): Promise<Pick<SamplePlan, 'source' | 'launch' | 'files'> & Pick<Prepared, 'captured'>> {
  const { source, launch, files } = await planKernel(capture, kernelFile);
  return {
    source,
    files,
    launch: await replayLaunch(capture, launch),
    captured: await capturedMemory(capture, launch),
  };
}

const roundingNote =
  "On the CPU, fused multiply-adds and functions such as `sinf` may round differently from the GPU's.";

export class CaptureSubject implements Subject {
  readonly kernel: string;
  readonly file?: string;
  private replayed?: Launch;

  constructor(
    private readonly capture: Capture,
    private readonly kernelFile?: KernelFile,
  ) {
    this.kernel = displayName(parseSignature(capture.kernel));
    this.file = kernelFile?.file;
  }

  /** Until a source has served once, its faults do not keep the captured data from being shown. */
  async prepare(): Promise<Prepared> {
    if (!this.kernelFile) {
      const text = `The source of \`${this.kernel}\` was not found in the workspace, so it cannot be replayed. Memory is shown as the launch left it.`;
      return this.recorded([{ severity: 'info', text }]);
    }
    try {
      const prepared = await planReplay(this.capture, this.kernelFile);
      this.replayed = prepared.launch;
      return { ...prepared, notices: noteNotices(this.capture) };
    } catch (error) {
      if (this.replayed) throw error;
      return this.recorded(failureNotices(error));
    }
  }

  async judge(runner: Runner, run: RunSummary, { origins }: Launch): Promise<Notice[]> {
    const { equal, text } = await judgeReplay(this.capture, this.replayed!, (...stretch) =>
      runner.ask(run.id, 'bytes', stretch),
    );
    if (equal) return [{ severity: 'success', text }];
    if (Object.values(origins).some(({ kind }) => kind === 'user'))
      return [{ severity: 'info', text: `${text} You have changed its launch.` }];
    return [{ severity: 'warning', text: run.backend === 'cpu' ? `${text} ${roundingNote}` : text }];
  }

  private async recorded(notices: readonly Notice[]): Promise<Prepared> {
    const captured = await capturedMemory(this.capture);
    return {
      launch: captured.launch,
      captured,
      files: this.file ? [this.file] : [],
      notices: [...notices, ...noteNotices(this.capture)],
    };
  }
}
