// Packs the built extension as one .vsix for every platform. The argument, if any, is where to write it.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { globSync } from 'tinyglobby';

const platforms = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-x64', 'darwin-arm64'];
const { files, scripts: _, devDependencies: __, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));

function copy(patterns, from, to) {
  for (const file of globSync(patterns, { cwd: from })) cpSync(path.join(from, file), path.join(to, file));
}

/** npm installs koffi's binary for this machine only, so the others are fetched by name. */
function addKoffi(scratch, stage) {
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
    '!**/{cnoke.cjs,musl_*/*}',
  ];
  copy(needed, scratch, path.join(stage, 'dist'));
}

const packagePath = path.resolve(process.argv[2] ?? `${manifest.name}-${manifest.version}.vsix`);
const scratch = mkdtempSync(path.join(tmpdir(), 'texelscope-package-'));
try {
  const stage = path.join(scratch, 'extension');
  mkdirSync(stage);
  copy([...files, 'README.md'], '.', stage);
  addKoffi(scratch, stage);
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
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
