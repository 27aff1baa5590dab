// Packs the built extension as one .vsix for every platform. The argument, if any, is where to write it.
import { execSync } from 'node:child_process';
import { cpSync, globSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import project from '../package.json' with { type: 'json' };

const platforms = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-x64', 'darwin-arm64'];
const { files, scripts: _, devDependencies: __, ...manifest } = project;

function copy(patterns: string[], from: string, to: string, exclude: string[] = []): void {
  for (const file of globSync(patterns, { cwd: from, exclude }))
    cpSync(path.join(from, file), path.join(to, file), { recursive: true });
}

/** npm installs koffi's binary for this machine only, so the others are fetched by name. */
function addKoffi(scratch: string, stage: string): void {
  const { koffi } = manifest.dependencies;
  const binaries = platforms.map((platform) => [`@koromix/koffi-${platform}`, koffi]);
  const dependencies = { koffi, ...Object.fromEntries(binaries) };
  writeFileSync(path.join(scratch, 'package.json'), JSON.stringify({ dependencies }));
  execSync('npm install --force --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error', {
    cwd: scratch,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const needed = [
    'node_modules/koffi/{package.json,LICENSE.txt,*.cjs,src/koffi/**/*.cjs}',
    ...binaries.map(([name]) => `node_modules/${name}/{package.json,index.js,*/koffi.node}`),
  ];
  copy(needed, scratch, path.join(stage, 'dist'), ['**/cnoke.cjs', '**/musl_*']);
}

/** The images are not shipped, and the extension's own page follows no relative link. */
function dropDeadLinks(stage: string): void {
  for (const page of globSync(['README.md', 'docs/**/*.md'], { cwd: stage })) {
    const file = path.join(stage, page);
    const text = readFileSync(file, 'utf8').replace(/^!\[.*\n+/gm, '');
    writeFileSync(file, page === 'README.md' ? text.replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, '$1') : text);
  }
}

const packagePath = path.resolve(process.argv[2] ?? `${manifest.name}-${manifest.version}.vsix`);
using scratch = mkdtempDisposableSync(path.join(tmpdir(), 'texelscope-package-'));
const stage = path.join(scratch.path, 'extension');
copy([...files, 'README.md'], '.', stage);
dropDeadLinks(stage);
addKoffi(scratch.path, stage);
writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest, undefined, 2));
writeFileSync(path.join(stage, '.vscodeignore'), '');
await createVSIX({
  cwd: stage,
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
  skipLicense: true,
});
