// Opens a panel for a kernel: from its CodeLens, from the command palette, or again after a reload.
import * as v from 'valibot';
import { commands, Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Choices, Session } from '../../panel/session';
import { kernelsRequest, sampleCommand } from '../../server/lsp/requests';
import type { ToPanel } from '../../webview/messages';
import type { Services } from '../services';
import { requireTrust } from '../trust';
import { attachPanel } from './attach';
import { complain } from './dialogs';
import { kernelSubject } from './kernel-subject';

const viewType = 'texelscope.panel';

interface Target {
  readonly file: string;
  readonly kernel: string;
}

const storedState = v.object({
  memento: v.object({
    file: v.string(),
    kernel: v.string(),
    choices: v.object({
      backend: v.picklist(['auto', 'gpu', 'cpu']),
      live: v.boolean(),
      overrides: v.record(v.string(), v.unknown()),
      instantiation: v.optional(v.string()),
      ran: v.optional(v.string()),
    }),
  }),
});

/** The only kernel of the file in the active editor, or the one that the user picks. */
async function chooseKernel({ server }: Services): Promise<Target | undefined> {
  const { document } = window.activeTextEditor ?? {};
  if (document?.uri.scheme !== 'file') throw new Error('Open a saved CUDA file to sample one of its kernels.');
  const file = document.uri.fsPath;
  const names = (await server.sendRequest(kernelsRequest, { file })).map(({ name }) => name);
  if (names.length === 0) throw new Error('No kernel in this file reads a texture or a surface.');
  const kernel = names.length === 1 ? names[0] : await window.showQuickPick(names, { title: 'Sample Kernel' });
  return kernel ? { file, kernel } : undefined;
}

export function registerPanel(services: Services): void {
  const { context, server, log } = services;
  const open = new Map<string, { panel: WebviewPanel; session: Session }>();
  const keyOf = ({ file, kernel }: Target): string => `${kernel} ${file}`;

  function attach(panel: WebviewPanel, { file, kernel }: Target, restored?: Choices): Session {
    const key = keyOf({ file, kernel });
    const onChoices = (choices: Choices): void =>
      void panel.webview.postMessage({ kind: 'remember', memento: { file, kernel, choices } } satisfies ToPanel);
    const session = attachPanel(services, panel, kernelSubject(server, file, kernel), { restored, onChoices });
    open.set(key, { panel, session });
    panel.onDidDispose(() => open.delete(key));
    return session;
  }

  async function sample(uri?: unknown, kernel?: unknown): Promise<void> {
    if (!requireTrust('Sampling a kernel')) return;
    const isNamed = typeof uri === 'string' && typeof kernel === 'string';
    const target = isNamed ? { file: Uri.parse(uri).fsPath, kernel } : await chooseKernel(services);
    if (!target) return;
    const existing = open.get(keyOf(target));
    existing?.panel.reveal(undefined, true);
    const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const session =
      existing?.session ?? attach(window.createWebviewPanel(viewType, `Sample ${target.kernel}`, beside), target);
    await session.receive({ kind: 'run' });
  }

  context.subscriptions.push(
    commands.registerCommand(sampleCommand, (uri, kernel) =>
      sample(uri, kernel).catch((error) => complain(log, error)),
    ),
    window.registerWebviewPanelSerializer(viewType, {
      async deserializeWebviewPanel(panel, state: unknown) {
        if (v.is(storedState, state)) attach(panel, state.memento, state.memento.choices);
        else panel.dispose();
      },
    }),
    { dispose: () => open.forEach(({ session }) => session.dispose()) },
  );
}
