// Opens examples/ in VS Code with the extension loaded. Where there is no editor, shows the command line instead.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

const samples = ['sharpen', 'swirl', 'volume'];

function findEditor(): string | undefined {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return undefined;
  const macApplication = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  return ['code', 'code-insiders', 'codium', macApplication]
    .map((name) => which.sync(name, { nothrow: true }))
    .find((found) => found !== null);
}

function openEditor(editor: string): number | null {
  const opened = ['examples', 'examples/sharpen.cu'].map((name) => path.resolve(name));
  const command = [editor, `--extensionDevelopmentPath=${process.cwd()}`, ...opened];
  // On Windows the editor's command is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const [program, ...parameters] = shell ? command.map((part) => `"${part}"`) : command;
  return spawnSync(program!, parameters, { stdio: 'inherit', shell }).status;
}

function texelscope(...parameters: string[]): number | null {
  console.log(`\n$ texelscope ${parameters.join(' ')}`);
  return spawnSync(process.execPath, ['dist/cli.js', ...parameters], { stdio: 'inherit' }).status;
}

function showCommandLine(): number {
  console.log('No desktop VS Code was found, so here is the command line on the examples.');
  // The examples have faults on purpose, so a status of 1 is what to expect.
  if (texelscope('check', 'examples') !== 1) return 1;
  mkdirSync('out', { recursive: true });
  for (const name of samples) {
    if (texelscope('sample', `examples/${name}.cu`, '--html', `out/${name}.html`) !== 0) return 1;
  }
  console.log(`\nOpen ${path.resolve('out', `${samples[0]}.html`)} in a browser to see the sampler panel.`);
  return 0;
}

const editor = findEditor();
process.exitCode = (editor ? openEditor(editor) : showCommandLine()) ?? 1;
