// The host's side of one open panel. It knows no editor: that is behind `Surroundings`.
import { isDeepStrictEqual } from 'node:util';
import type { DeviceSource, SourcePosition } from '../model/launch';
import type { Runner } from '../native/runner-client';
import type { SavedLaunch } from '../server/kernel/launch-file';
import {
  type BackendChoice,
  type Command,
  type Controls,
  type ExportRequest,
  type PanelState,
  replyTo,
  type ToHost,
  type ToPanel,
} from '../webview/messages';
import { exportRun, suggestedFileName } from './exports';
import { digestOf, Runs } from './runs';
import {
  dataFilesOf,
  isSamplerSetting,
  samplerChange,
  withDataFile,
  withOverrides,
  withoutOverride,
  withUnpacking,
} from './settings';
import { shownLaunch } from './shown-launch';
import type { Notice, Subject } from './subject';

/** What the user has chosen, and all that a reload has to bring back. */
export interface Choices extends SavedLaunch {
  readonly backend: BackendChoice;
  readonly live: boolean;
  /** Of the code that last ran. After a reload that same code runs again, and no other without being asked for. */
  readonly ran?: string;
}

export interface Surroundings {
  /** The folder of the built bundles. */
  readonly assets: string;
  post(message: ToPanel): void;
  onChange(state: PanelState, choices: Choices): void;
  /** Whether the user's code may run at all. If not, it tells the user why. */
  mayRun(): boolean;
  reveal(at: SourcePosition): void;
  chooseDataFile(): Promise<string | undefined>;
  /** Asks where to save, and does it there unless the user cancels. */
  saveAs(suggestedName: string, write: (target: string, signal: AbortSignal) => Promise<void>): Promise<void>;
  complain(error: Error): void;
}

const notStarted: Notice = { severity: 'info', text: 'Press Run to compile the kernel and run it on this data.' };

export class Session {
  private readonly runs: Runs;
  private choices: Choices;
  private saved: SavedLaunch = { overrides: {} };
  private started = false;
  private running?: AbortController;
  private settled = Promise.resolve();

  constructor(
    private readonly subject: Subject,
    private readonly runner: Runner,
    private readonly surroundings: Surroundings,
    restored: Partial<Choices> = {},
  ) {
    this.runs = new Runs(subject, runner);
    try {
      this.saved = subject.launchFile?.load() ?? this.saved;
    } catch (error) {
      surroundings.complain(error as Error);
    }
    this.choices = { backend: 'auto', live: true, ...this.saved, ...restored };
  }

  /** Never rejects. Resolves when what the message set off is over. */
  async receive(message: ToHost): Promise<void> {
    if (message.kind === 'ready') return this.runs.current || this.running ? this.publish() : this.refresh();
    if (message.kind === 'query') {
      return this.surroundings.post(await replyTo(message.id, () => this.runs.answer(message.query)));
    }
    await this.obey(message).catch((error: Error) => {
      this.surroundings.complain(error);
      this.publish();
    });
  }

  /** Whether an edit of this file should be followed by `sourceChanged`. */
  follows(file: string): boolean {
    const { prepared, launch } = this.runs;
    const followed = [...(prepared?.files ?? [this.subject.file]), ...(launch ? dataFilesOf(launch) : [])];
    return this.choices.live && followed.includes(file);
  }

  sourceChanged(): Promise<void> {
    this.runs.invalidate();
    return this.refresh();
  }

  dispose(): void {
    this.running?.abort();
    this.runner.dispose();
  }

  private async obey(command: Command): Promise<void> {
    const { overrides } = this.choices;
    switch (command.kind) {
      case 'run':
        this.started = this.surroundings.mayRun();
        return this.sourceChanged();
      case 'stop':
        return this.stop();
      case 'setLive':
        this.choices = { ...this.choices, live: command.live };
        return command.live ? this.sourceChanged() : this.publish();
      case 'pin':
        this.runs.pin(command.pinned);
        return !command.pinned && this.runs.prepared?.captured ? this.refresh() : this.publish();
      case 'setBackend':
        return this.choose({ backend: command.backend });
      case 'instantiate':
        this.runs.invalidate();
        return this.choose({ instantiation: command.instantiation });
      case 'set':
        return this.choose({ overrides: withOverrides(overrides, { [command.path]: command.value }) });
      case 'reset':
        return this.choose({ overrides: command.path ? withoutOverride(overrides, command.path) : {} });
      case 'unpack':
        return this.choose({ overrides: withUnpacking(overrides, command.buffer, command.unpacked) });
      case 'chooseFile':
        return this.chooseFile(command.path);
      case 'writeBack':
        return this.writeBack(command.path);
      case 'save':
        return this.save();
      case 'export':
        return this.export(command.request);
      case 'reveal':
        return this.surroundings.reveal(command.at);
    }
  }

  private choose(change: Partial<Choices>): Promise<void> {
    this.choices = { ...this.choices, ...change };
    return this.refresh();
  }

  /** Takes the place of any attempt under way. */
  private refresh(): Promise<void> {
    this.running?.abort();
    const running = (this.running = new AbortController());
    const { signal } = running;
    const onProgress = (done: number): void => this.surroundings.post({ kind: 'progress', done });
    this.surroundings.post({ kind: 'progress' });
    this.settled = this.settled.then(async () => {
      if (signal.aborted) return;
      await this.runs.attempt({ ...this.choices, allows: (source) => this.allows(source) }, { signal, onProgress });
      if (this.running !== running) return;
      this.running = undefined;
      if (signal.aborted) this.runs.markStopped();
      this.publish();
    });
    if (!this.runs.current) this.publish();
    return this.settled;
  }

  private allows(source: DeviceSource): boolean {
    const digest = digestOf(source);
    this.started ||= digest === this.choices.ran && this.surroundings.mayRun();
    this.choices = { ...this.choices, ran: this.started ? digest : undefined };
    return this.started;
  }

  private stop(): Promise<void> {
    this.running?.abort();
    return this.settled;
  }

  private async chooseFile(path: string): Promise<void> {
    const file = await this.surroundings.chooseDataFile();
    if (!file) return this.publish();
    return this.choose({
      overrides: await withDataFile(this.choices.overrides, this.runs.prepared!.launch, path, file),
    });
  }

  private async writeBack(path: string): Promise<void> {
    const [texture, sampler] = samplerChange(this.runs.prepared!.launch, this.runs.launch!, path);
    await this.subject.writeBack?.(texture, sampler, this.choices.instantiation);
    this.runs.invalidate();
    return this.choose({ overrides: withoutOverride(this.choices.overrides, path) });
  }

  private save(): void {
    const { instantiation, overrides } = this.choices;
    this.subject.launchFile?.save({ instantiation, overrides });
    this.saved = { instantiation, overrides };
    this.publish();
  }

  private export(request: ExportRequest): Promise<void> {
    return this.surroundings.saveAs(suggestedFileName(this.subject.kernel, request), (target, signal) => {
      const { kernel, run, notices } = this.state();
      return exportRun(this.runner, { kernel, run: run!, notices }, request, {
        target,
        signal,
        assets: this.surroundings.assets,
      });
    });
  }

  private publish(): void {
    const state = this.state();
    this.surroundings.post({ kind: 'state', state });
    this.surroundings.onChange(state, this.choices);
  }

  private state(): PanelState {
    const { prepared, launch, current, pinned, stale, notices } = this.runs;
    return {
      kernel: current?.summary?.kernel ?? this.subject.kernel,
      busy: this.running !== undefined,
      notices: prepared?.source && !this.started ? [notStarted, ...notices] : notices,
      launch: launch && shownLaunch(launch),
      run: current,
      stale,
      pinned,
      controls: this.controls(),
    };
  }

  private controls(): Controls {
    const { prepared, launch } = this.runs;
    const { live, backend, overrides, instantiation } = this.choices;
    const changed = Object.keys(overrides);
    const saved = instantiation === this.saved.instantiation && isDeepStrictEqual(overrides, this.saved.overrides);
    return {
      runnable: !prepared || prepared.source !== undefined,
      live,
      backend,
      instantiations: prepared?.instantiations ?? [],
      instantiation: prepared?.source?.kernel,
      changed,
      writable: this.subject.writeBack && launch ? changed.filter((path) => isSamplerSetting(launch, path)) : [],
      saved: this.subject.launchFile && saved,
    };
  }
}
