// Decides what to do at each event of a program.
import { readFile, rm } from 'node:fs/promises';
import type { Dimensions } from '../../model/launch';
import type { TextureDescription } from '../../model/texture';
import { Checks, isUsedBy } from './checks';
import { Cubin, type KernelCode, unknownCode } from './cubin';
import { seenTexture } from './descriptors';
import type { ProgramEvent, RawLaunch, StoppedProgram } from './protocol';
import type { Recorder } from './recorder';
import { argumentsOf, distinctValues } from './references';
import { displayName, parseSignature } from './signature';

export interface SeenKernel {
  readonly name: string;
  readonly isWanted: boolean;
  readonly usesTextures: boolean;
  /** These three are of its first launch. The textures are those among the arguments. */
  readonly grid: Dimensions;
  readonly block: Dimensions;
  readonly textures: readonly TextureDescription[];
  /** Unknown if the process did not end in an orderly way. */
  launches?: number;
  graphNodes?: number;
}

/** What one process has shown so far. */
interface Process {
  readonly modules: Cubin[];
  readonly kernels: { readonly seen: SeenKernel; readonly code: KernelCode }[];
}

export class Observer {
  readonly checks = new Checks();
  readonly troubles = new Set<string>();
  graphLaunches = 0;
  private readonly processes = new Map<StoppedProgram, Process>();

  constructor(
    private readonly isChecking: boolean,
    private readonly recorder?: Recorder,
  ) {}

  get usedCuda(): boolean {
    return this.processes.size > 0;
  }

  get kernels(): SeenKernel[] {
    return [...this.processes.values()].flatMap(({ kernels }) => kernels.map(({ seen }) => seen));
  }

  /** Never rejects: whatever goes wrong here, the program must run on. */
  async handle(program: StoppedProgram, event: ProgramEvent): Promise<void> {
    if (!this.processes.has(program)) this.processes.set(program, { modules: [], kernels: [] });
    await this.dispatch(program, this.processes.get(program)!, event).catch((error: Error) =>
      this.troubles.add(error.message),
    );
  }

  private async dispatch(
    program: StoppedProgram,
    process: Process,
    { event, details }: ProgramEvent,
  ): Promise<unknown> {
    const codeOf = (launch: RawLaunch): KernelCode => process.kernels[launch.kernel]?.code ?? unknownCode;
    switch (event) {
      case 'start':
        if (details)
          throw new Error(`CUPTI answered ${details}. It serves one tool at a time, so turn off any profiler`);
        return this.isChecking && program.ask('check');
      case 'module':
        process.modules.unshift(new Cubin(await readFile(details)));
        return rm(details);
      case 'kernel':
        return this.meet(program, process, details);
      case 'before':
        return this.recorder?.before(program, details.launch, codeOf(details.launch), details.recording);
      case 'after':
        return this.recorder?.after(program, details);
      case 'suspect':
        return this.checks.suspect(program, details.launch, codeOf(details.launch), details.at);
      case 'refused':
        return this.checks.refused(details);
      case 'destroyedAgain':
        return this.checks.destroyedAgain(details.life, details.at);
      case 'trouble':
        throw new Error(details);
      case 'exit':
        this.graphLaunches += details.graphLaunches;
        process.kernels.forEach(({ seen }, index) => ([seen.launches, seen.graphNodes] = details.counts[index]!));
        return details.leaks.forEach((leak) => this.checks.leaked(leak));
    }
  }

  private async meet(program: StoppedProgram, process: Process, launch: RawLaunch): Promise<void> {
    const code =
      process.modules.reduce<KernelCode | undefined>(
        (found, module) => found ?? module.kernel(launch.symbol),
        undefined,
      ) ?? unknownCode;
    const textures: TextureDescription[] = [];
    const seen = {
      name: displayName(parseSignature(launch.signature)),
      isWanted: this.recorder?.wants(launch) ?? false,
      usesTextures: code.textures || code.surfaces,
      grid: launch.grid,
      block: launch.block,
      textures,
    };
    process.kernels[launch.kernel] = { seen, code };
    if (seen.isWanted) await program.ask('count', this.recorder!.request.launch);
    if (!seen.usesTextures) return;
    if (this.isChecking) await program.ask('guard');
    const handles = distinctValues(argumentsOf(launch).flatMap((argument) => argument.handles));
    for (const { life, descriptors } of await program.ask('objects', handles)) {
      const texture = descriptors && isUsedBy(code, life) && seenTexture(descriptors);
      if (texture) textures.push(texture.description);
    }
  }
}
