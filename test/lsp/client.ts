// A minimal editor: talks to the built server over standard input and output.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createMessageConnection, FileChangeType, type PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { cliPath } from '../support/command-line';
import { scratchFolder, type Files } from '../support/scratch';

interface SessionOptions {
  /** Relative to the scratch folder. */
  folders?: string[];
  capabilities?: object;
}

export async function startSession(files: Files, { folders = ['.'], capabilities = {} }: SessionOptions = {}) {
  const folder = scratchFolder(files);
  const server = spawn(process.execPath, [cliPath, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => void server.kill());
  const uri = (name: string) => (name.startsWith('untitled:') ? name : URI.file(path.join(folder, name)).toString());
  const documents = new Map<string, TextDocument>();
  const published = new Map<string, PublishDiagnosticsParams>();
  const messages: string[] = [];
  const errors: string[] = [];
  const warnings: string[] = [];
  connection.onNotification('textDocument/publishDiagnostics', (params) => void published.set(params.uri, params));
  connection.onNotification('window/showMessage', ({ message }) => void messages.push(message));
  connection.onNotification(
    'window/logMessage',
    ({ type, message }) => void [errors, warnings][type - 1]?.push(message),
  );
  connection.listen();
  const workspaceFolders = folders.map((name) => ({ name, uri: uri(name) }));
  await connection.sendRequest('initialize', { processId: null, rootUri: null, workspaceFolders, capabilities });
  await connection.sendNotification('initialized', {});

  const notify = (method: string, params: object) => connection.sendNotification(method, params);
  const request = (method: string, params: object): Promise<any> => connection.sendRequest(method, params);
  const watched = (names: string[], typeOf: (name: string) => FileChangeType) =>
    notify('workspace/didChangeWatchedFiles', {
      changes: names.map((name) => ({ uri: uri(name), type: typeOf(name) })),
    });
  const rulesOf = (name: string) => published.get(uri(name))?.diagnostics.map(({ code }) => code);

  return {
    folder,
    server,
    uri,
    messages,
    /** What the server has logged as errors, and as warnings. */
    errors,
    warnings,
    notify,
    request,
    published: (name: string) => published.get(uri(name)),
    /** Waits until the last diagnostics of a file are those of exactly these rules. */
    expectRules: (name: string, rules: string[]) => expect.poll(() => rulesOf(name)).toEqual(rules),
    open(name: string, text = readFileSync(path.join(folder, name), 'utf8')) {
      documents.set(name, TextDocument.create(uri(name), 'cuda-cpp', 1, text));
      return notify('textDocument/didOpen', {
        textDocument: { uri: uri(name), languageId: 'cuda-cpp', version: 1, text },
      });
    },
    /** Replaces `before`, by default its first occurrence, as an incremental change. */
    type(name: string, before: string, text: string, start = documents.get(name)!.getText().indexOf(before)) {
      const document = documents.get(name)!;
      const range = { start: document.positionAt(start), end: document.positionAt(start + before.length) };
      const { version } = TextDocument.update(document, [{ range, text }], document.version + 1);
      return notify('textDocument/didChange', {
        textDocument: { uri: uri(name), version },
        contentChanges: [{ range, text }],
      });
    },
    configure: (texelscope: object) => notify('workspace/didChangeConfiguration', { settings: { texelscope } }),
    close: (name: string) => notify('textDocument/didClose', { textDocument: { uri: uri(name) } }),
    changedOnDisk: (...names: string[]) => watched(names, () => FileChangeType.Changed),
    movedOnDisk: (...names: string[]) =>
      watched(names, (name) => (existsSync(path.join(folder, name)) ? FileChangeType.Created : FileChangeType.Deleted)),
    /** A request about the place where `text` first occurs in an open file. */
    at(method: string, name: string, text: string, more: object = {}) {
      const document = documents.get(name)!;
      const position = document.positionAt(document.getText().indexOf(text));
      const range = { start: position, end: position };
      return request(`textDocument/${method}`, {
        textDocument: { uri: uri(name) },
        position,
        range,
        context: { diagnostics: [] },
        ...more,
      });
    },
    /** An open file's text after a workspace edit. */
    edited(name: string, edit: any) {
      const changes =
        edit.changes?.[uri(name)] ??
        edit.documentChanges.find((change: any) => change.textDocument?.uri === uri(name)).edits;
      return TextDocument.applyEdits(documents.get(name)!, changes);
    },
  };
}
