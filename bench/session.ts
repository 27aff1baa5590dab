import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import {
  createMessageConnection,
  type Diagnostic,
  type MessageConnection,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { readSource } from '../server/project/source-text';
import { megabytesOf } from './usage';

/** Up to a fetch's first coordinate, or to the last argument of a texture's creation. */
const textureCall =
  /\b(?:tex(?:[123]D|Cubemap)\w*\s*(?:<[^>]*>\s*)?\([^,()]*|cudaCreateTextureObject\s*\((?:[^,;]*,){2}[^,;]*),/g;

/** One server with one file open. */
export class Session {
  /** The last that were published for the file. */
  diagnostics: readonly Diagnostic[] = [];
  private readonly server: ChildProcessWithoutNullStreams;
  private readonly connection: MessageConnection;
  private readonly events = new EventEmitter();
  private readonly ended = new AbortController();
  private readonly document: TextDocument;

  constructor([program, ...parameters]: readonly string[], file: string) {
    this.server = spawn(program!, parameters);
    this.server.stderr.resume();
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.document = TextDocument.create(URI.file(file).toString(), 'cuda-cpp', 1, readSource(file));
    this.connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, version, diagnostics }: PublishDiagnosticsParams) => {
        if (uri !== this.document.uri) return;
        this.diagnostics = diagnostics;
        this.events.emit(`diagnosed ${version}`);
      },
    );
    this.connection.onRequest('window/workDoneProgress/create', () => null);
    this.connection.onUnhandledProgress(({ value }) => value.kind === 'end' && this.events.emit('indexed'));
    this.connection.onClose(() => {
      this.ended.abort();
      this.connection.dispose();
    });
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

  /** Each turn changes another call, so that neither the edited function nor its callers can be reused. */
  edit(turn: number): Promise<void> {
    const calls = [...this.document.getText().matchAll(textureCall)];
    const call = calls[(turn * 5) % calls.length];
    if (!call) throw new Error(`${this.document.uri} neither fetches from a texture nor creates one.`);
    const position = this.document.positionAt(call.index + call[0].length);
    const range = { start: position, end: position };
    const contentChanges = [{ range, text: call[0].startsWith('tex') ? ' 0 +' : ' 1 ? nullptr :' }];
    const { uri, version } = TextDocument.update(this.document, contentChanges, this.document.version + 1);
    // `wantDiagnostics` turns clangd's debounce off.
    return this.diagnosedAfter('didChange', { textDocument: { uri, version }, contentChanges, wantDiagnostics: true });
  }

  ask(request: string): Promise<unknown> {
    const position = this.document.positionAt(this.document.getText().search(textureCall));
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
    const signal = AbortSignal.any([this.ended.signal, AbortSignal.timeout(60_000)]);
    await Promise.all([
      once(this.events, `diagnosed ${this.document.version}`, { signal }),
      this.connection.sendNotification(`textDocument/${notification}`, parameters),
    ]);
  }
}
