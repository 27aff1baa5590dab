import type { ExtensionContext, LogOutputChannel } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

/** What every part of the extension is handed when it registers. */
export interface Services {
  readonly context: ExtensionContext;
  readonly server: LanguageClient;
  readonly log: LogOutputChannel;
}
