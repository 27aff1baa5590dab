import { setTimeout } from 'node:timers/promises';
import type { Connection, Diagnostic } from 'vscode-languageserver';
import { toDiagnostic } from './diagnostics';
import { letMessagesIn } from './pacer';
import type { Workspace } from './workspace';

/** How long typing must rest before files other than the edited one are looked at again. */
const restMilliseconds = { open: 25, closed: 250 };

/** Pushes diagnostics: for an edited file at once, then for the other open files, then for the rest. */
export class Publisher {
  private readonly shown = new Map<string, { readonly uri: string; readonly content: string }>();
  private readonly edited = new Set<string>();
  private round = 0;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  /** Starts over, since a change to one file may bear on any other. */
  update(editedFile?: string): void {
    if (editedFile !== undefined) this.edited.add(editedFile);
    void this.publishAll(++this.round);
  }

  private async publishAll(round: number): Promise<void> {
    const { workspace } = this;
    const publishEach = async (files: Iterable<string>, pace: 'pause' | 'giveWay'): Promise<void> => {
      for (const file of files) {
        await workspace.pacer[pace]();
        if (round !== this.round) return;
        this.publish(file);
      }
    };
    // Changes that are already on their way get in first, so a backlog costs one analysis.
    await letMessagesIn();
    await workspace.usable();
    if (round !== this.round) return;
    for (const file of this.edited) this.publish(file);
    this.edited.clear();

    await setTimeout(restMilliseconds.open);
    await publishEach(workspace.documents.paths(), 'pause');

    await setTimeout(restMilliseconds.closed);
    if (round !== this.round) return;
    this.refreshDecorations();
    const reported = new Set([...workspace.documents.paths(), ...workspace.reportedFiles()]);
    for (const file of this.shown.keys()) if (!reported.has(file)) this.publish(file, []);
    await publishEach(reported, 'giveWay');
  }

  private publish(file: string, diagnostics = this.diagnose(file)): void {
    const { documents } = this.workspace;
    const version = documents.at(file)?.version;
    const previous = this.shown.get(file);
    const uri = version === undefined && previous ? previous.uri : documents.uriOf(file);
    const content = JSON.stringify([version, diagnostics]);
    const isBlank = version === undefined && diagnostics.length === 0;
    if (previous ? previous.content === content : isBlank) return;
    if (isBlank) this.shown.delete(file);
    else this.shown.set(file, { uri, content });
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  private diagnose(file: string): Diagnostic[] {
    const root = this.workspace.rootOf(file);
    try {
      return root?.findings(file).map((finding) => toDiagnostic(root, finding)) ?? [];
    } catch (error) {
      this.connection.console.error(`Could not analyse ${file}: ${(error as Error).stack}`);
      return [];
    }
  }

  /** An editor asks for hints and lenses again when their own file changes, but not when another does. */
  private refreshDecorations(): void {
    const { inlayHint, codeLens } = this.workspace.client.capabilities.workspace ?? {};
    const refreshes = [
      inlayHint?.refreshSupport && 'workspace/inlayHint/refresh',
      codeLens?.refreshSupport && 'workspace/codeLens/refresh',
    ];
    for (const method of refreshes) {
      if (method) this.connection.sendRequest(method).catch((error) => this.connection.console.warn(String(error)));
    }
  }
}
