// Everything that passes between the panel and its host: an editor, or the recording inside a report.
import type { Dimensions, Launch, SourcePosition } from '../model/launch';
import type { Backend, FetchFilter, ImageName, Plane, RunSummary } from '../model/trace';
import type { Comparisons, Questions } from '../native/protocol';

export interface Notice {
  readonly severity: 'success' | 'info' | 'warning' | 'error';
  readonly text: string;
  readonly at?: SourcePosition;
}

/** Something that the host answers questions about. */
export interface Run {
  readonly id: number;
  readonly launch: Launch;
  /** Absent where the launch's data was loaded but no kernel ran. */
  readonly summary?: RunSummary;
  /** Where this is the memory that a captured launch left: the images that it changed. */
  readonly capturedOutputs?: readonly ImageName[];
  /** An earlier run whose textures had the same texels, so that they need not be sent again. */
  readonly texelsAsIn?: number;
  /** Where a report has the fetches of only some pixels of an output: those pixels, by `imageKey`. */
  readonly pickable?: Readonly<Record<string, readonly Dimensions[]>>;
}

export function outputsOf({ summary, capturedOutputs }: Run): readonly ImageName[] {
  return summary?.outputs ?? capturedOutputs ?? [];
}

export type BackendChoice = Backend | 'auto';

/** What only a host that can run kernels has. */
export interface Controls {
  /** False where there is no source to run. */
  readonly runnable: boolean;
  /** Edits of the source rerun the kernel. */
  readonly live: boolean;
  readonly backend: BackendChoice;
  readonly instantiations: readonly string[];
  readonly instantiation?: string;
  /** Paths of the settings that the user has changed, and of those among them that the source can take. */
  readonly changed: readonly string[];
  readonly writable: readonly string[];
  /** Absent where the settings have no file to be saved in. */
  readonly saved?: boolean;
}

export interface PanelState {
  readonly kernel: string;
  readonly busy: boolean;
  readonly notices: readonly Notice[];
  /** The settings as they stand. After a failure they are ahead of those of `run`. */
  readonly launch?: Launch;
  readonly run?: Run;
  /** The latest attempt failed, and `run` is from before it. */
  readonly stale?: boolean;
  /** The run that the user pinned, or else what a captured launch left. */
  readonly pinned?: Run;
  readonly controls?: Controls;
}

/** `Comparisons` set a run against the pinned one. */
export type Queries = Pick<Questions, 'tile' | 'statistics' | 'fetches' | 'points' | 'accuracy' | 'writer'> &
  Comparisons;

export type Query = {
  [Name in keyof Queries]: { readonly run: number; readonly name: Name; readonly args: Parameters<Queries[Name]> };
}[keyof Queries];

export type ExportRequest =
  | { readonly format: 'png' | 'npy'; readonly plane: Plane; readonly range: readonly [number, number] }
  | { readonly format: 'csv'; readonly filter: FetchFilter }
  | { readonly format: 'html' };

/** A `path` names a part of the launch, as in `Launch.origins`. */
export type Command =
  | { readonly kind: 'run' }
  | { readonly kind: 'stop' }
  | { readonly kind: 'setLive'; readonly live: boolean }
  | { readonly kind: 'pin'; readonly pinned: boolean }
  | { readonly kind: 'setBackend'; readonly backend: BackendChoice }
  | { readonly kind: 'instantiate'; readonly instantiation: string }
  | { readonly kind: 'set'; readonly path: string; readonly value: unknown }
  /** Without a path, every setting. */
  | { readonly kind: 'reset'; readonly path?: string }
  /** Shows each 32-bit integer of a buffer as four bytes, or no longer. */
  | { readonly kind: 'unpack'; readonly buffer: string; readonly unpacked: boolean }
  | { readonly kind: 'chooseFile'; readonly path: string }
  | { readonly kind: 'writeBack'; readonly path: string }
  | { readonly kind: 'save' }
  | { readonly kind: 'export'; readonly request: ExportRequest }
  | { readonly kind: 'reveal'; readonly at: SourcePosition };

export type ToHost =
  { readonly kind: 'ready' } | { readonly kind: 'query'; readonly id: number; readonly query: Query } | Command;

export type ToPanel =
  | { readonly kind: 'state'; readonly state: PanelState }
  /** A run has begun, or has got this far: from 0 to 1. A state follows when it is over. */
  | { readonly kind: 'progress'; readonly done?: number }
  /** For the host to find in the panel's stored state after a reload. */
  | { readonly kind: 'remember'; readonly memento: unknown }
  | { readonly kind: 'answer'; readonly id: number; readonly value: unknown }
  | { readonly kind: 'refusal'; readonly id: number; readonly reason: string };

/** What the editor keeps of a panel across reloads. */
export interface StoredState {
  readonly memento?: unknown;
  readonly view?: Readonly<Record<string, unknown>>;
}

/** The part of VS Code's webview API that the panel uses. Replies come as `message` events on the window. */
export interface HostApi {
  postMessage(message: ToHost): void;
  getState(): StoredState | undefined;
  setState(state: StoredState): void;
}

/** The reply to a query, once `answer` has settled either way. */
export async function replyTo(id: number, answer: () => unknown): Promise<ToPanel> {
  try {
    return { kind: 'answer', id, value: await answer() };
  } catch (error) {
    return { kind: 'refusal', id, reason: (error as Error).message };
  }
}
