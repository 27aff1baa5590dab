// Captures one launch, or remembers why it could not.
import path from 'node:path';
import type { KernelCode } from './cubin';
import type { RawLaunch, StoppedProgram } from './protocol';
import { isNamed, parseSignature } from './signature';
import { Snapshot } from './snapshot';
import { CaptureWriter } from './writer';

export interface CaptureRequest {
  readonly kernel: string;
  /** Counting from 1. */
  readonly launch: number;
  readonly output: string;
  readonly mostBytes: number;
  /** The file that defines the kernel. */
  readonly source?: string;
}

interface Attempt {
  readonly program: StoppedProgram;
  readonly launch: RawLaunch;
  snapshot?: Snapshot;
  writer?: CaptureWriter;
}

const patientSeconds = 10;

export class Recorder {
  isCaptured = false;
  failure?: string;
  /** Of several processes, the first to get there is captured. */
  private attempt?: Attempt;

  constructor(
    readonly request: CaptureRequest,
    private readonly programName: string,
    private readonly tell: (news: string) => void,
  ) {}

  wants({ symbol, signature }: RawLaunch): boolean {
    return symbol === this.request.kernel || isNamed(parseSignature(signature), this.request.kernel);
  }

  async before(program: StoppedProgram, launch: RawLaunch, code: KernelCode, isRecordingGraph: boolean): Promise<void> {
    if (this.attempt) return;
    const attempt: Attempt = (this.attempt = { program, launch });
    await this.trying(async () => {
      if (isRecordingGraph)
        throw new Error('another stream was being recorded into a CUDA graph, which stopping would spoil');
      await this.waitForDevice(program, 'earlier work on the GPU');
      attempt.writer = await CaptureWriter.create(this.request.output);
      attempt.snapshot = new Snapshot(program, attempt.writer, code, this.request.mostBytes);
      await attempt.snapshot.recordInputs(launch);
    });
  }

  async after(program: StoppedProgram, refusal: string | null): Promise<void> {
    if (this.attempt?.program !== program || this.failure) return;
    const { launch, snapshot, writer } = this.attempt;
    const { output, source } = this.request;
    await this.trying(async () => {
      if (refusal) throw new Error(`CUDA refused it (${refusal})`);
      await this.waitForDevice(program, 'the kernel');
      await writer!.finish({
        program: this.programName,
        device: (await program.ask('device')).name,
        kernel: launch.signature,
        launch: this.request.launch,
        source: source && path.basename(source),
        grid: launch.grid,
        block: launch.block,
        sharedBytes: launch.sharedBytes,
        ...(await snapshot!.recordOutputs()),
      });
      this.isCaptured = true;
      this.tell(`Captured launch ${this.request.launch} of ${this.request.kernel} in ${output}.`);
    });
  }

  /** Call it once the program has ended. */
  async close(): Promise<void> {
    if (this.attempt && !this.isCaptured) this.failure ??= 'the program ended during it';
    await this.attempt?.writer?.discard();
  }

  private async waitForDevice(program: StoppedProgram, work: string): Promise<void> {
    const news = `Still waiting for ${work}. If that in turn waits for the program, which is stopped, press Ctrl+C.`;
    const timer = setTimeout(() => this.tell(news), patientSeconds * 1000);
    try {
      await program.ask('synchronize');
    } catch (error) {
      throw new Error(`${work} failed (${(error as Error).message})`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  private async trying(step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      this.failure = (error as Error).message;
      await this.attempt?.writer?.discard();
    }
  }
}
