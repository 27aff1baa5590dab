import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { chromiumPath, toolsFolder } from '../../tools';
import type { EditorWindow, LaunchOptions } from './launch';

const node = path.join(toolsFolder, 'code-server/bin/node');
const entry = path.join(toolsFolder, 'code-server/share/code-server/out/node/entry.js');

export const hasCodeServer = existsSync(entry) && chromiumPath !== undefined;

async function startServer({ profileArguments, vsix, trusted, env: given }: LaunchOptions) {
  const env = { ...given, EXTENSIONS_GALLERY: '{}' };
  await promisify(execFile)(node, [entry, ...profileArguments, '--install-extension', vsix], { env });
  const flags = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  const trust = trusted ? ['--disable-workspace-trust'] : [];
  // Extension hosts outlive the browser and the server. So a shell kills the whole group once our pipe to it closes,
  // which happens even if the tests are killed.
  const guard = ['-c', '("$@"; kill -KILL 0) & read _; kill -KILL 0', 'sh'];
  const command = [node, entry, ...profileArguments, ...flags.split(' '), ...trust];
  const server = spawn('sh', [...guard, ...command], { env, detached: true });
  const host = await new Promise<string>((resolve, reject) => {
    let output = '';
    server.stderr.on('data', (chunk) => (output += chunk));
    server.stdout.on('data', (chunk) => {
      const address = /listening on http:\/\/([\d.:]+)\//.exec((output += chunk));
      if (address) resolve(address[1]!);
    });
    server.once('exit', () => reject(new Error(`code-server ended:\n${output}`)));
  });
  async function stop() {
    server.stdin.end();
    await once(server, 'exit');
  }
  return { host, stop };
}

export async function launchCodeServer(options: LaunchOptions): Promise<EditorWindow> {
  const { host, stop } = await startServer(options);
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const payload = JSON.stringify([['extensionDevelopmentPath', `vscode-remote://${host}${options.driver}`]]);
  await page.goto(
    `http://${host}/?folder=${encodeURIComponent(options.folder)}&payload=${encodeURIComponent(payload)}`,
    {
      timeout: 120_000,
    },
  );
  return { page, close: () => browser.close().finally(stop) };
}
