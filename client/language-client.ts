import { window, type CodeAction, type ExtensionContext, type LogOutputChannel } from 'vscode';
import {
  CodeActionResolveRequest,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { inert } from '../server/lsp/inert';
import type { InitializationOptions } from '../server/lsp/requests';
import { messageOf } from '../server/project/source-text';
import { noteLineEnds, requestFaithfulEdit } from './faithful-edit';

export const sourceLanguages = ['cuda-cpp', 'cpp', 'c'];

async function resolveCodeAction(server: LanguageClient, action: CodeAction): Promise<CodeAction> {
  const unresolved = server.code2ProtocolConverter.asCodeActionSync(action);
  try {
    const resolved = await requestFaithfulEdit(() => server.sendRequest(CodeActionResolveRequest.type, unresolved));
    const withEdit = await server.protocol2CodeConverter.asCodeAction(resolved);
    if (withEdit.edit) await noteLineEnds(withEdit.edit);
    return withEdit;
  } catch (error) {
    // VS Code would only log it, and the fix would seem to do nothing.
    void window.showWarningMessage(inert(messageOf(error)));
    return action;
  }
}

export function createLanguageClient(context: ExtensionContext, log: LogOutputChannel): LanguageClient {
  const server: LanguageClient = new LanguageClient(
    'texelscope',
    'Texelscope',
    { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: sourceLanguages.flatMap((language) => [
        { language, scheme: 'file' },
        { language, scheme: 'untitled' },
      ]),
      initializationOptions: { opensFiles: true } satisfies InitializationOptions,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { resolveCodeAction: (action) => resolveCodeAction(server, action) },
    },
  );
  return server;
}
