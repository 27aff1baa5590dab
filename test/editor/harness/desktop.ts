import path from 'node:path';
import { downloadAndUnzipVSCode, runVSCodeCommand } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { toolsFolder } from '../../tools';
import type { EditorWindow, LaunchOptions } from './launch';

const download = { version: 'stable', cachePath: path.join(toolsFolder, 'vscode') };

/** The path of desktop VS Code, or nothing where it cannot be shown or downloaded. */
export async function findDesktop() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  return downloadAndUnzipVSCode(download).catch(() => undefined);
}

export async function launchDesktop(executablePath: string, options: LaunchOptions): Promise<EditorWindow> {
  await runVSCodeCommand([...options.profileArguments, '--install-extension', options.vsix], download);
  const application = await _electron.launch({
    executablePath,
    env: options.env,
    args: [
      ...options.profileArguments,
      ...(options.trusted ? ['--disable-workspace-trust'] : []),
      '--no-sandbox',
      '--disable-updates',
      '--skip-welcome',
      '--skip-release-notes',
      `--extensionDevelopmentPath=${options.driver}`,
      options.folder,
    ],
  });
  return { page: await application.firstWindow(), close: () => application.close() };
}
