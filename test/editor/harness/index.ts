// A real VS Code with the packaged extension installed: code-server where it is at hand, or else the desktop.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type * as vscode from 'vscode';
import { createMessageConnection, generateRandomPipeName } from 'vscode-languageserver/node';
import { writeFiles, type Files } from '../../support/scratch';
import { lacks, projectRoot } from '../../tools';
import { hasCodeServer, launchCodeServer } from './code-server';
import { findDesktop, launchDesktop } from './desktop';

const desktop = hasCodeServer && process.env.TEXELSCOPE_EDITOR !== 'desktop' ? undefined : await findDesktop();

/** For `describe.skipIf`. */
export const lacksEditor = lacks('An editor (desktop VS Code, or code-server and Chromium)', desktop ?? hasCodeServer);

const quietSettings = {
  'breadcrumbs.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'window.commandCenter': false,
  'window.customTitleBarVisibility': 'never',
  'workbench.activityBar.location': 'hidden',
  'workbench.layoutControl.enabled': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

export interface EditorOptions {
  /** A folder whose content the workspace starts with. */
  copyOf?: string;
  /** Further files of the workspace, by relative path. */
  files?: Files;
  settings?: Record<string, unknown>;
  trusted?: boolean;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

/** Packages dist/ as it stands, installs it and opens a scratch workspace. That takes a while, so share the window. */
export async function openEditor({ copyOf, files = {}, settings, trusted = true }: EditorOptions) {
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'texelscope-editor-')));
  const folder = path.join(scratch, 'project');
  mkdirSync(folder);
  if (copyOf) cpSync(copyOf, folder, { recursive: true });
  writeFiles(folder, files);
  writeFiles(scratch, { 'data/User/settings.json': JSON.stringify({ ...quietSettings, ...settings }) });
  const vsix = path.join(scratch, 'texelscope.vsix');
  await promisify(execFile)(process.execPath, ['scripts/package.mts', vsix], { cwd: projectRoot });

  const socketName = generateRandomPipeName();
  const listener = createServer().listen(socketName);
  async function acceptDriver() {
    const [socket] = await once(listener, 'connection');
    const connection = createMessageConnection(socket, socket);
    connection.listen();
    return connection;
  }
  let driver = acceptDriver();

  const options = {
    folder,
    vsix,
    trusted,
    driver: path.join(import.meta.dirname, 'driver'),
    profileArguments: [`--user-data-dir=${scratch}/data`, `--extensions-dir=${scratch}/extensions`],
    env: { ...process.env, TEXELSCOPE_DRIVER_SOCKET: socketName },
  };
  const { page, close } = await (desktop ? launchDesktop(desktop, options) : launchCodeServer(options));
  page.setDefaultTimeout(60_000);

  /** Runs a function in the extension host. It travels as text, so it sees only its two parameters. */
  async function evaluate<Result, Argument>(
    work: (api: typeof vscode, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    return (await driver).sendRequest('evaluate', { source: work.toString(), argument });
  }

  const command = (...call: [string, ...unknown[]]) =>
    evaluate(({ commands }, [name, ...rest]) => commands.executeCommand(name, ...rest), call);

  await driver;
  return {
    page,
    folder,
    evaluate,
    command,
    /** The content of the visible webview. */
    webview: () => page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame'),
    /** Shows a file of the workspace, with the cursor at the first occurrence of `at`. */
    async open(name: string, at = '') {
      await evaluate(
        async ({ Range, ViewColumn, window, workspace }, [file, text]) => {
          const document = await workspace.openTextDocument(file);
          const cursor = document.positionAt(document.getText().indexOf(text));
          await window.showTextDocument(document, { viewColumn: ViewColumn.One, selection: new Range(cursor, cursor) });
        },
        [path.join(folder, name), at] as const,
      );
    },
    /** By the editor's own command: a reload of the page would not wait for its state to be stored. */
    async reload() {
      const next = acceptDriver();
      command('workbench.action.reloadWindow').catch(() => {});
      driver = next;
      await driver;
    },
    /** Saves docs/images/NAME.png under `npm run screenshots`. */
    async screenshot(name: string) {
      if (!process.env.TEXELSCOPE_SCREENSHOTS) return;
      await command('notifications.clearAll');
      await page.screenshot({ path: path.join(projectRoot, 'docs/images', `${name}.png`) });
    },
    async close() {
      await close();
      listener.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
