// One traced launch, and what it left behind.
import { fetchFunctions, isSurfaceAccess } from '../../model/fetch-functions';
import { isCubemap } from '../../model/layout';
import type { ImageName, RunSummary, SiteSummary } from '../../model/trace';
import type { Freeable, Scope } from '../executor';
import type { Bindings } from './bindings';
import { Counters } from './counters';
import { FetchLog, samplingPlan } from './fetch-log';
import type { Contents } from './images';
import type { Job } from './job';

export const sampleSize = 4096;
/** More than a launch makes in minutes. */
const mostFetches = 2 ** 38;

export class Run implements Contents, Freeable {
  readonly bindings: Bindings;
  readonly counters: Counters;
  /** An even sample of all the fetches. */
  readonly sample: FetchLog;
  /** Their texels after the launch. */
  readonly surfaces = new Map<string, Uint8Array>();
  readonly summary: RunSummary;

  /** `scope` takes whatever the run allocates. */
  constructor(
    id: number,
    readonly job: Job,
    notes: readonly string[],
    private readonly scope: Scope,
  ) {
    const { executor, source } = job;
    const start = performance.now();
    this.bindings = job.bind(scope);
    this.counters = new Counters(executor, source.sites, this.bindings.slots, scope);
    this.sample = new FetchLog(executor, samplingPlan(sampleSize, mostFetches), scope);
    const before = [...this.bindings.buffers].map(([name, memory]) => ({ name, memory, print: memory.fingerprint() }));
    const prepared = performance.now();
    const members = { ...this.counters.describe(), ...this.sample.describe() };
    job.launch(this.bindings, { selection: {}, reads: this.counters.reads, members });
    for (const [name, storage] of this.bindings.surfaces) this.surfaces.set(name, storage.read());
    const sites = this.counters.summarize();
    const buffers = before.filter(({ memory, print }) => memory.fingerprint() !== print);
    const textureSites = sites.filter((site) => !isSurfaceAccess(fetchFunctions.get(site.fetch)!));
    const overruns = this.bindings.buffers.values().flatMap((memory) => memory.strayWrites());
    this.summary = {
      id,
      backend: executor.backend,
      device: executor.device,
      compiler: job.program.compiler,
      kernel: source.kernel,
      fetches: textureSites.reduce((sum, site) => sum + site.fetches, 0),
      sites,
      outputs: [...buffers.map(({ name }): ImageName => ({ kind: 'buffer', name })), ...this.changedSurfaces()],
      notes: [...notes, ...overruns, ...this.counters.notes, ...this.estimatedReads(sites)],
      printed: '',
      milliseconds: {
        compile: job.milliseconds.compile,
        prepare: job.milliseconds.load + prepared - start,
        execute: performance.now() - prepared,
      },
    };
  }

  get inputs(): Contents['inputs'] {
    return this.job.inputs;
  }

  get buffers(): Contents['buffers'] {
    return this.bindings.buffers;
  }

  get reads(): Contents['reads'] {
    return this.counters.reads;
  }

  /** Fetches and surface accesses together. */
  get accesses(): number {
    return this.summary.sites.reduce((sum, site) => sum + site.fetches, 0);
  }

  free(): void {
    this.scope.free();
  }

  /** The recorder follows neither the last bits of a gradient's level, nor anisotropic probes, nor a cube's seams. */
  private estimatedReads(sites: readonly SiteSummary[]): string[] {
    const byGradients = sites
      .filter((site) => fetchFunctions.get(site.fetch)!.variant === 'grad')
      .flatMap((site) => site.uses);
    return this.job.inputs.launch.textures
      .filter(
        ({ name, shape, sampler }) =>
          byGradients.some((use) => use.texture === name) || (isCubemap(shape) && sampler.seamlessCubemap),
      )
      .map(
        ({ name }) =>
          `Which texels of \`${name}\` were read is estimated, since gradients or seams choose them. Values and counts of fetches are exact.`,
      );
  }

  private changedSurfaces(): ImageName[] {
    return this.job.inputs.textures
      .filter(
        ({ launched, texture, isSurface }) =>
          isSurface && Buffer.compare(this.surfaces.get(launched.name)!, texture.data[0]!),
      )
      .map(({ launched }) => ({ kind: 'surface', name: launched.name }));
  }
}
