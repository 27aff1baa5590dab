// Keeps the run on show in step with a subject and the user's settings.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { DeviceSource, Launch } from '../model/launch';
import { readModes } from '../model/sampler';
import { textureRefusal } from '../model/validity';
import type { Runner } from '../native/runner-client';
import type { CallOptions } from '../native/runner-process';
import type { SavedLaunch } from '../server/kernel/launch-file';
import { applyOverrides, staleOverrides } from '../server/kernel/overrides';
import type { BackendChoice, Notice, Query, Run } from '../webview/messages';
import { failureNotices, noteNotices } from './notices';
import { shownLaunch } from './shown-launch';
import type { Prepared, Subject } from './subject';

export interface Attempt extends SavedLaunch {
  readonly backend: BackendChoice;
  /** Whether this source may run. If not, the launch's data is shown. */
  allows(source: DeviceSource): boolean;
}

export function digestOf(source: DeviceSource): string {
  return createHash('sha256').update(JSON.stringify(source)).digest('hex');
}

function describeStale(path: string): string {
  return `Your setting \`${path}\` no longer applies.`;
}

/** Stored texels do not depend on how they are read, so they can be shown even where CUDA refuses the sampler. */
function withPlainSamplers(launch: Launch): Launch {
  const textures = launch.textures.map((texture) => {
    const sampler = { ...texture.sampler, filter: 'point', mipFilter: 'point' } as const;
    const read = readModes.find((mode) => !textureRefusal({ ...texture, sampler: { ...sampler, read: mode } }));
    return { ...texture, sampler: { ...sampler, read: read ?? sampler.read } };
  });
  return { ...launch, textures };
}

export class Runs {
  prepared?: Prepared;
  /** The prepared launch with the user's settings. */
  launch?: Launch;
  current?: Run;
  pinned?: Run;
  /** The latest attempt failed, and `current` is from before it. */
  stale = false;
  notices: Notice[] = [];
  private preparing?: Promise<Prepared>;
  /** The first run since the source was last read that had these texels. */
  private texels?: { readonly run: number; readonly sources: unknown };

  constructor(
    private readonly subject: Subject,
    private readonly runner: Runner,
  ) {}

  /** Makes the next attempt read the source again. */
  invalidate(): void {
    this.preparing = undefined;
    this.texels = undefined;
  }

  /** Never rejects: a failure becomes notices. An aborted attempt leaves them to the one that follows. */
  async attempt(attempt: Attempt, options: CallOptions): Promise<void> {
    const notices: Notice[] = [];
    try {
      this.prepared = await (this.preparing ??= this.subject.prepare(attempt.instantiation));
      const { launch, source, linkedSizes } = this.prepared;
      notices.push(...(this.prepared.notices ?? []));
      notices.push(...noteNotices({ notes: staleOverrides(launch, attempt.overrides).map(describeStale) }));
      this.launch = applyOverrides(launch, attempt.overrides, linkedSizes);
      if (source) await this.pinCaptured(this.prepared, options);
      if (source && attempt.allows(source)) {
        notices.unshift(...(await this.execute(source, this.launch, attempt.backend, options)));
      } else await this.load(this.launch, options);
      this.stale = false;
    } catch (error) {
      if (options.signal?.aborted) return;
      notices.unshift(...failureNotices(error));
      this.stale = this.current?.summary !== undefined;
      // The textures are worth seeing even so. If they cannot be loaded either, the notices already say why.
      if (!this.stale && this.launch) await this.load(this.launch, options).catch(() => undefined);
    }
    this.notices = notices;
  }

  markStopped(): void {
    this.stale = this.current?.summary !== undefined;
    this.notices = [{ severity: 'warning', text: 'The run was stopped.' }];
  }

  pin(pinned: boolean): void {
    this.pinned = pinned ? this.current : undefined;
    this.runner.pin(this.pinned?.id);
  }

  answer({ run, name, args }: Query): Promise<unknown> {
    if (name !== 'difference' && name !== 'differenceTile') return this.runner.ask(run, name, args);
    if (!this.pinned) throw new Error('No run is pinned.');
    return this.runner.compare(this.pinned.id, run, name, args);
  }

  private async execute(
    source: DeviceSource,
    launch: Launch,
    backend: BackendChoice,
    options: CallOptions,
  ): Promise<Notice[]> {
    const summary = await this.runner.run({ source, launch, backend }, options);
    this.current = { ...this.describe(summary.id, launch), summary };
    return [...((await this.subject.judge?.(this.runner, summary, launch)) ?? []), ...noteNotices(summary)];
  }

  private async load(launch: Launch, options: CallOptions): Promise<void> {
    const { id } = await this.runner.run({ launch: withPlainSamplers(launch) }, options);
    const { source, captured } = this.prepared!;
    this.current = { ...this.describe(id, launch), capturedOutputs: source ? undefined : captured?.outputs };
  }

  /** Unless the user has pinned a run, replays are set against what the real launch left. */
  private async pinCaptured({ captured }: Prepared, options: CallOptions): Promise<void> {
    if (!captured || this.pinned?.summary) return;
    const launch = shownLaunch(captured.launch);
    if (isDeepStrictEqual(launch, this.pinned?.launch)) return;
    const { id } = await this.runner.run({ launch: withPlainSamplers(captured.launch) }, options);
    this.pinned = { id, launch, capturedOutputs: captured.outputs };
    this.runner.pin(id);
    // The runner has let go of it.
    this.current = undefined;
  }

  private describe(id: number, launch: Launch): Run {
    const textures = launch.textures.map((texture) => ({ ...texture, sampler: texture.sampler.sRGB }));
    const sources = [textures, launch.buffers];
    if (!isDeepStrictEqual(sources, this.texels?.sources)) this.texels = { run: id, sources };
    return { id, launch: shownLaunch(launch), texelsAsIn: this.texels?.run };
  }
}
