import type { ExtensionContext, LogOutputChannel } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

export function createLanguageClient(context: ExtensionContext, log: LogOutputChannel): LanguageClient {
  return new LanguageClient(
    'texelscope',
    'Texelscope',
    { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio },
    { documentSelector: ['cuda-cpp', 'cpp', 'c'], outputChannel: log },
  );
}
