import { commands, window, type ExtensionContext } from 'vscode';
import { registerCapture } from './capture';
import { restoreLineEndsOnSave } from './faithful-edit';
import { createLanguageClient } from './language-client';
import { registerMigration } from './migration';
import { registerPanel } from './panel';
import type { Services } from './services';

/** Each part adds its commands and views, and puts what must be disposed of in `context.subscriptions`. */
const parts: readonly ((services: Services) => void)[] = [registerMigration, registerPanel, registerCapture];

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel('Texelscope', { log: true });
  const server = createLanguageClient(context, log);
  context.subscriptions.push(
    log,
    server,
    restoreLineEndsOnSave(),
    commands.registerCommand('texelscope.showLog', () => log.show()),
    commands.registerCommand('texelscope.restartServer', () => server.restart()),
  );
  for (const register of parts) register({ context, server, log });
  await server.start();
}
