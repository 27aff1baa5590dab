import { commands, StatusBarAlignment, TabInputText, Uri, window, workspace, type Disposable } from 'vscode';
import type { MigrationPlan } from '../../server/lsp/requests';

const scheme = 'texelscope-migration';
const title = 'Migration preview';

/** Shows a plan as one read-only diff of all its files. */
export class Preview implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly button = window.createStatusBarItem('texelscope.migration', StatusBarAlignment.Left);
  private readonly provider = workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });
  private textsShown = 0;

  constructor(applyCommand: string) {
    this.button.name = title;
    this.button.text = '$(check) Apply migration';
    this.button.command = applyCommand;
  }

  async show({ files }: MigrationPlan): Promise<void> {
    await this.close();
    const changes = files.map(({ uri, before, after }) => {
      const file = Uri.parse(uri);
      return [file, before === undefined ? undefined : this.hold(file, before), this.hold(file, after)];
    });
    await commands.executeCommand('vscode.changes', title, changes);
    await commands.executeCommand('setContext', 'texelscope.migrationPreviewed', true);
    this.button.show();
  }

  async close(): Promise<void> {
    this.button.hide();
    await commands.executeCommand('setContext', 'texelscope.migrationPreviewed', false);
    // The API has no type for the tab of a multi-file diff.
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter((tab) => tab.label.startsWith(title) && !(tab.input instanceof TabInputText)),
    );
    this.texts.clear();
  }

  dispose(): void {
    this.button.dispose();
    this.provider.dispose();
  }

  /** A new URI each time, since the editor caches what it has shown. */
  private hold(file: Uri, text: string): Uri {
    const query = String(this.textsShown++);
    this.texts.set(query, text);
    return file.with({ scheme, query });
  }
}
