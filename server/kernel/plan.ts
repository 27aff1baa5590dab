// What the editor, the panel and the command line ask of this folder. Plain JSON, since it crosses the protocol.
import type { DeviceSource, Launch } from '../../model/launch';
import type { Sampler } from '../../model/sampler';
import type { Location } from '../syntax/location';

export interface KernelEntry {
  /** With its namespaces, and with `#2`, `#3` after the later overloads of one name. */
  readonly name: string;
  /** Of the name in its definition. */
  readonly at: Location;
}

export interface SampleRequest {
  readonly file: string;
  /** A `KernelEntry.name`, with or without namespaces. It may be left out where the file has one kernel that fetches. */
  readonly kernel?: string;
  /** The kernel with its template arguments, as in `blur<float, 3>`. */
  readonly instantiation?: string;
}

/** Dotted paths of a launch that scale together: changing a leader changes all the others. */
export interface LinkedSizes {
  readonly leaders: readonly string[];
  readonly followers: readonly string[];
}

export interface SamplePlan {
  readonly kernel: KernelEntry;
  readonly source: DeviceSource;
  readonly launch: Launch;
  readonly linkedSizes: readonly LinkedSizes[];
  /** Those that the host code launches, and the one in `source.kernel`. Empty unless the kernel is a template. */
  readonly instantiations: readonly string[];
  /** The files that an edit could change the plan through. */
  readonly files: readonly string[];
  /** Sentences for the user about what had to be assumed. */
  readonly notes: readonly string[];
}

export interface WriteBackRequest extends SampleRequest {
  /** A `LaunchTexture.name`. */
  readonly texture: string;
  readonly sampler: Partial<Sampler>;
}
