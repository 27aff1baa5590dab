// What a panel looks at: a kernel in the source, or a captured launch.
import type { DeviceSource, Launch } from '../model/launch';
import type { Sampler } from '../model/sampler';
import type { ImageName, RunSummary } from '../model/trace';
import type { Runner } from '../native/runner-client';
import type { SavedLaunch } from '../server/kernel/launch-file';
import type { LinkedSizes } from '../server/kernel/plan';
import type { Notice } from '../webview/messages';

export type { Notice };

export interface Prepared {
  readonly launch: Launch;
  /** Without it the launch's data is shown, and nothing can run. */
  readonly source?: DeviceSource;
  /** What the real launch left in memory, under the names of `launch`. */
  readonly captured?: { readonly launch: Launch; readonly outputs: readonly ImageName[] };
  /** An edit of one of these reruns the kernel. */
  readonly files: readonly string[];
  readonly notices?: readonly Notice[];
  readonly linkedSizes?: readonly LinkedSizes[];
  readonly instantiations?: readonly string[];
}

export interface Subject {
  readonly kernel: string;
  /** Followed for edits until `prepare` first succeeds. */
  readonly file?: string;
  /** Called again after each edit. What it throws is shown to the user. */
  prepare(instantiation?: string): Promise<Prepared>;
  /** What there is to say about a run, such as whether it equals a captured one. */
  judge?(runner: Runner, run: RunSummary, launch: Launch): Promise<Notice[]>;
  readonly launchFile?: { load(): SavedLaunch; save(saved: SavedLaunch): void };
  /** Resolves once the source has these settings. */
  writeBack?(texture: string, sampler: Partial<Sampler>, instantiation?: string): Promise<void>;
}
