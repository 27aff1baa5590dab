// Puts the sampler into a webview panel, and ties it to the editor around it.
import { Disposable, Uri, type Webview, type WebviewPanel, workspace } from 'vscode';
import { DidChangeWatchedFilesNotification, FileChangeType, type LanguageClient } from 'vscode-languageclient/node';
import { Runner } from '../../native/runner-client';
import { escapeHtml, panelPage } from '../../panel/page';
import { type Choices, Session } from '../../panel/session';
import type { Subject } from '../../panel/subject';
import type { ToHost, ToPanel } from '../../webview/messages';
import { onRunnerSettings, runnerSettings } from '../runner-settings';
import type { Services } from '../services';
import { requireTrust } from '../trust';
import { chooseDataFile, complain, reveal, saveAs } from './dialogs';
import { SiteCounts } from './site-counts';

export interface AttachOptions {
  readonly restored?: Partial<Choices>;
  readonly onChoices: (choices: Choices) => void;
}

function pageFor(webview: Webview, assets: Uri, title: string): string {
  const address = (name: string): string => escapeHtml(webview.asWebviewUri(Uri.joinPath(assets, name)).toString());
  return panelPage(title, (nonce) => ({
    head: `<link nonce="${nonce}" rel="stylesheet" href="${address('webview.css')}">`,
    body: `<script nonce="${nonce}" src="${address('webview.js')}"></script>`,
  }));
}

/** Edits in the editor, saved or not, and changes on disk to files that are not open. */
function followEdits(server: LanguageClient, session: Session): Disposable {
  let timer: NodeJS.Timeout | undefined;
  const changed = ({ fsPath }: Uri): void => {
    if (!session.follows(fsPath)) return;
    clearTimeout(timer);
    // After the language client has heard of the edit too.
    timer = setTimeout(() => void session.sourceChanged());
  };
  const changedOnDisk = async (uri: Uri): Promise<void> => {
    const isOpen = workspace.textDocuments.some((open) => open.uri.toString() === uri.toString());
    if (isOpen || !session.follows(uri.fsPath)) return;
    // The language client holds its own notice back for a while, and the rerun would get the old text.
    await server.sendNotification(DidChangeWatchedFilesNotification.type, {
      changes: [{ uri: uri.toString(), type: FileChangeType.Changed }],
    });
    changed(uri);
  };
  const watcher = workspace.createFileSystemWatcher('**');
  return Disposable.from(
    watcher,
    ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) => event(changedOnDisk)),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => contentChanges[0] && changed(document.uri)),
    new Disposable(() => clearTimeout(timer)),
  );
}

/** Shows the subject's data. Nothing runs until the user asks, or the session is sent `run`. */
export function attachPanel(
  { context, server, log }: Services,
  panel: WebviewPanel,
  subject: Subject,
  { restored, onChoices }: AttachOptions,
): Session {
  const { webview } = panel;
  const assets = Uri.joinPath(context.extensionUri, 'dist');
  const counts = new SiteCounts();
  let open = true;
  const post = (message: ToPanel): void => void (open && webview.postMessage(message));
  const runner = new Runner(Uri.joinPath(assets, 'runner.js').fsPath, runnerSettings());
  const session = new Session(
    subject,
    runner,
    {
      assets: assets.fsPath,
      post,
      onChange(state, choices) {
        if (!open) return;
        counts.show(state.stale ? undefined : state.run);
        onChoices(choices);
      },
      mayRun: () => requireTrust('Sampling a kernel'),
      reveal: (at) => void reveal(at, panel.viewColumn).catch((error: Error) => complain(log, error)),
      chooseDataFile,
      saveAs,
      complain: (error) => complain(log, error),
    },
    restored,
  );
  const parts = Disposable.from(
    session,
    counts,
    followEdits(server, session),
    onRunnerSettings((settings) => runner.configure(settings)),
    webview.onDidReceiveMessage((message: ToHost) => session.receive(message)),
  );
  panel.onDidDispose(() => {
    open = false;
    parts.dispose();
  });
  panel.iconPath = Uri.joinPath(context.extensionUri, 'media', 'icon.png');
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  webview.html = pageFor(webview, assets, subject.kernel);
  return session;
}
