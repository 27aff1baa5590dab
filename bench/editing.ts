// The language server beside clangd, as an editor sees them.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createMessageConnection, type MessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { writeLoneFile, writeProject } from './inputs';
import { clangd, prepareForClangd, texelscope } from './peers';
import { median, medianMilliseconds, report } from './report';
import { megabytesOf } from './usage';

const requests = ['hover', 'codeAction', 'codeLens'];

/** One server with one file open. */
class Session {
  private readonly server: ChildProcessWithoutNullStreams;
  private readonly connection: MessageConnection;
  private readonly events = new EventEmitter();
  private readonly document: TextDocument;

  constructor([program, ...parameters]: readonly string[], file: string) {
    this.server = spawn(program!, parameters);
    this.server.stderr.resume();
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.document = TextDocument.create(URI.file(file).toString(), 'cuda-cpp', 1, readFileSync(file, 'utf8'));
    this.connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, version }: { uri: string; version: number }) => {
        if (uri === this.document.uri) this.events.emit(`diagnosed ${version}`);
      },
    );
    this.connection.onRequest('window/workDoneProgress/create', () => null);
    this.connection.onUnhandledProgress(({ value }) => value.kind === 'end' && this.events.emit('indexed'));
    this.connection.listen();
  }

  get megabytes(): number {
    return megabytesOf(this.server.pid, 'VmRSS');
  }

  /** Resolves at the first diagnostics, with a promise for the end of indexing. */
  async open(folder: string): Promise<{ indexed: Promise<unknown> }> {
    const rootUri = URI.file(folder).toString();
    const capabilities = { window: { workDoneProgress: true } };
    const workspaceFolders = [{ name: 'bench', uri: rootUri }];
    const indexed = once(this.events, 'indexed');
    await this.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri,
      workspaceFolders,
      capabilities,
    });
    await this.connection.sendNotification('initialized', {});
    const { uri, languageId, version } = this.document;
    await this.diagnosedAfter('didOpen', { textDocument: { uri, languageId, version, text: this.document.getText() } });
    return { indexed };
  }

  /** Each turn changes another function: a fetch's coordinate, or a field of a descriptor. */
  edit(turn: number): Promise<void> {
    const text = this.document.getText();
    const [before, after] = turn % 2 === 0 ? ['x + 0.5f', 'x + 0.25f'] : ['ModePoint', 'ModeLinear'];
    const start = text.indexOf(before);
    const range = { start: this.document.positionAt(start), end: this.document.positionAt(start + before.length) };
    const contentChanges = [{ range, text: after }];
    const { uri, version } = TextDocument.update(this.document, contentChanges, this.document.version + 1);
    // `wantDiagnostics` turns clangd's debounce off.
    return this.diagnosedAfter('didChange', { textDocument: { uri, version }, contentChanges, wantDiagnostics: true });
  }

  ask(request: string): Promise<unknown> {
    const position = this.document.positionAt(this.document.getText().indexOf('tex2D'));
    const place = { position, range: { start: position, end: position }, context: { diagnostics: [] } };
    return this.connection.sendRequest(`textDocument/${request}`, {
      textDocument: { uri: this.document.uri },
      ...place,
    });
  }

  end(): void {
    this.connection.dispose();
    this.server.kill();
  }

  private async diagnosedAfter(notification: string, parameters: object): Promise<void> {
    const diagnosed = once(this.events, `diagnosed ${this.document.version}`, { signal: AbortSignal.timeout(120_000) });
    await this.connection.sendNotification(`textDocument/${notification}`, parameters);
    await diagnosed;
  }
}

async function reportWhileIndexing(session: Session, indexed: Promise<unknown>): Promise<void> {
  const progress = { isDone: false };
  void indexed.then(() => (progress.isDone = true));
  const times: number[] = [];
  while (!progress.isDone) {
    for (const request of requests) times.push(await medianMilliseconds(1, () => session.ask(request)));
    await setTimeout(10);
  }
  report('  requests while indexing', `${median(times).toFixed(1)} ms, at worst ${Math.max(...times).toFixed(0)} ms`);
}

async function measure(
  title: string,
  command: readonly string[],
  folder: string,
  file: string,
  isLarge = false,
): Promise<number> {
  const session = new Session(command, file);
  try {
    report(title, '');
    const { indexed } = await session.open(folder);
    if (isLarge) await reportWhileIndexing(session, indexed);
    const edit = await medianMilliseconds(41, (turn) => session.edit(turn));
    report('  edit to diagnostics', `${edit.toFixed(1)} ms`);
    for (const request of command[0] === clangd ? ['hover'] : requests) {
      report(`  ${request}`, `${(await medianMilliseconds(21, () => session.ask(request))).toFixed(1)} ms`);
    }
    report('  memory', `${session.megabytes.toFixed(0)} MB`);
    return edit;
  } finally {
    session.end();
  }
}

export async function benchEditing(scratch: string): Promise<void> {
  const server = [...texelscope, 'lsp', '--stdio'];
  const folder = path.join(scratch, 'small');
  const file = writeLoneFile(folder, 2000);
  const ours = await measure('the server, with a file of 2,000 lines', server, folder, file);
  const large = writeProject(path.join(scratch, 'large'), 1_000_000);
  await measure(
    'the same inside a project of a million lines',
    server,
    large,
    writeLoneFile(path.join(large, 'open'), 2000),
    true,
  );
  if (!clangd) return report('clangd', 'needs clangd on the PATH, and a CUDA toolkit');
  prepareForClangd(folder);
  const theirs = await measure('clangd, with that file', [clangd, '--background-index=false'], folder, file);
  report('edit to diagnostics, against clangd', `${(theirs / ours).toFixed(1)}× faster`);
}
