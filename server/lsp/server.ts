import type { Readable, Writable } from 'node:stream';
import {
  createConnection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  TextDocumentSyncKind,
  type Connection,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { version } from '../../package.json';
import { loadParser } from '../syntax/parser';
import { codeActionKinds } from './code-actions';
import { answerRequests } from './handlers';
import { Pacer } from './pacer';
import { Workspace } from './workspace';

const section = 'texelscope';

const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  inlayHintProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  codeActionProvider: { codeActionKinds, resolveProvider: true },
  codeLensProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

function toPaths(resources: readonly { uri: string }[]): string[] {
  return resources.map(({ uri }) => URI.parse(uri)).flatMap((uri) => (uri.scheme === 'file' ? [uri.fsPath] : []));
}

function followSettings(connection: Connection, workspace: Workspace): void {
  const offered = workspace.client.capabilities.workspace;
  const pull = (): Promise<void> =>
    connection.workspace.getConfiguration(section).then((now) => workspace.configure(now));
  connection.onDidChangeConfiguration(({ settings }) =>
    offered?.configuration ? pull() : workspace.configure(settings?.[section]),
  );
  if (offered?.didChangeConfiguration?.dynamicRegistration) {
    void connection.client.register(DidChangeConfigurationNotification.type, { section });
  }
  if (offered?.configuration) void pull();
}

function followFiles(connection: Connection, workspace: Workspace): void {
  const offered = workspace.client.capabilities.workspace;
  connection.onDidChangeWatchedFiles(({ changes }) =>
    workspace.diskChanged(toPaths(changes), toPaths(changes.filter(({ type }) => type !== FileChangeType.Changed))),
  );
  if (offered?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) =>
      workspace.changeFolders(toPaths(added), toPaths(removed)),
    );
  }
  if (offered?.didChangeWatchedFiles?.dynamicRegistration) {
    // Folders come and go, and an included file can have any name.
    void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
  }
}

export function startServer(input: Readable, output: Writable): void {
  const connection = createConnection(input, output);
  // A client that turns down one of our requests must not take the server with it.
  process.on('unhandledRejection', (error) => connection.console.error((error as Error).stack ?? String(error)));
  connection.onInitialize(async (client) => {
    await loadParser();
    const workspace = new Workspace(connection, client, new Pacer(input));
    answerRequests(connection, workspace);
    connection.onInitialized(() => {
      followSettings(connection, workspace);
      followFiles(connection, workspace);
      workspace.changeFolders(toPaths(client.workspaceFolders ?? (client.rootUri ? [{ uri: client.rootUri }] : [])));
    });
    return { serverInfo: { name: 'Texelscope', version }, capabilities };
  });
  connection.listen();
}
