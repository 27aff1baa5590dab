import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver';
import { inert } from './inert';
import type { Pacer } from './pacer';
import type { Root } from './root';

/** A small project is read before the first answer, so that it is complete. A large one is not waited for. */
const filesWaitedFor = 300;

/** Reads projects in the background, one at a time, with progress that the user can cancel. */
export class Indexer {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<Root, Promise<Error | undefined>>();
  private patience = Promise.withResolvers<void>();
  private filesRead = 0;
  private firstScans: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly pacer: Pacer,
    private readonly scanned: () => void,
  ) {}

  /** Resolves once answers are worth giving. */
  usable(): Promise<unknown> {
    return this.firstScans;
  }

  /** Resolves once nothing is being read. */
  idle(): Promise<unknown> {
    return this.queue;
  }

  add(roots: readonly Root[]): void {
    for (const root of roots) this.rescan(root);
    this.patience.resolve();
    this.patience = Promise.withResolvers();
    this.filesRead = 0;
    this.firstScans = Promise.race([this.queue, this.patience.promise]);
  }

  rescan(root: Root): void {
    if (this.waiting.has(root)) return;
    void this.enqueue(root).then((error) => {
      if (!error || error.name === 'AbortError') return;
      void this.connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Error,
        message: inert(error.message),
      });
    });
  }

  /** For work that would go wrong on a stale or partial project. */
  async rescanOrThrow(root: Root): Promise<void> {
    const error = await (this.waiting.get(root) ?? this.enqueue(root));
    if (error) throw error;
  }

  private enqueue(root: Root): Promise<Error | undefined> {
    const outcome = this.queue.then(() => this.scan(root));
    this.waiting.set(root, outcome);
    this.queue = outcome;
    return outcome;
  }

  private async scan(root: Root): Promise<Error | undefined> {
    this.waiting.delete(root);
    const cancellation = new AbortController();
    // The client creates the indicator in its own time, and reading does not wait for it.
    const progress = this.connection.window.createWorkDoneProgress().then(
      (indicator) => {
        indicator.begin('Texelscope', undefined, 'reading the project', true);
        indicator.token.onCancellationRequested(() => cancellation.abort());
        return indicator;
      },
      () => undefined,
    );
    try {
      await root.scan(() => {
        if (++this.filesRead > filesWaitedFor) this.patience.resolve();
        return this.pacer.pause();
      }, cancellation.signal);
      for (const { file, reason } of root.skipped) this.connection.console.warn(`${file} was not read: ${reason}.`);
      this.connection.console.info(`Read ${root.project.paths().length} files for ${root.folder}`);
      return undefined;
    } catch (error) {
      return error as Error;
    } finally {
      void progress.then((indicator) => indicator?.done());
      this.scanned();
    }
  }
}
