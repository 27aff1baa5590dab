// Bundles every entry point into dist/. Names given as arguments build only those bundles.
// `--debug` keeps the code readable, for stack traces and profiles.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, type BuildOptions } from 'esbuild';
import { thirdPartyNotices } from './third-party-notices.mts';

const require = createRequire(import.meta.url);
const { resolve } = require;
const { values, positionals } = parseArgs({ options: { debug: { type: 'boolean' } }, allowPositionals: true });

const common = {
  bundle: true,
  metafile: true,
  minify: !values.debug,
  logLevel: 'warning',
  // `import text from './file.h?raw'` gives the file's text, here as in the tests.
  loader: { '.h': 'text', '.hpp': 'text', '.cuh': 'text', '.cpp': 'text', '.cu': 'text' },
} satisfies BuildOptions;

const forNode: BuildOptions = {
  platform: 'node',
  // VS Code runs the extension, the server and the runner on its own Node.js, which is 22 in VS Code 1.110.
  target: 'node22',
  format: 'cjs',
  // A real import() would start Node's second module loader.
  supported: { 'dynamic-import': false },
  mainFields: ['module', 'main'],
  external: ['vscode', 'koffi'],
  alias: { 'web-tree-sitter': resolve('web-tree-sitter'), tinyglobby: resolve('tinyglobby') },
};

const forBrowser: BuildOptions = {
  target: 'chrome140',
  format: 'iife',
  loader: { '.svg': 'text', '.frag': 'text' },
};

// Each becomes dist/NAME.js.
const bundles: Record<string, BuildOptions> = {
  'replay-vectors': { ...forNode, entryPoints: ['scripts/replay-vectors.ts'], outfile: 'out/replay-vectors.js' },
  'write-schemas': { ...forNode, entryPoints: ['scripts/write-schemas.ts'], outfile: 'out/write-schemas.js' },
  bench: { ...forNode, entryPoints: ['bench/main.ts'], outfile: 'out/bench.js' },
  cli: { ...forNode, entryPoints: ['cli/launcher.ts'], external: ['./commands.js'] },
  commands: { ...forNode, entryPoints: ['cli/main.ts'] },
  runner: { ...forNode, entryPoints: ['native/runner.ts'] },
  extension: { ...forNode, entryPoints: ['client/extension.ts'] },
  webview: { ...forBrowser, entryPoints: ['webview/main.tsx'] },
  report: { ...forBrowser, entryPoints: ['panel/report/main.ts'] },
};

const assets = ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-cpp/tree-sitter-cpp.wasm'];

const wanted = positionals.length > 0 ? positionals : Object.keys(bundles);
mkdirSync('dist', { recursive: true });
for (const asset of assets) copyFileSync(resolve(asset), path.join('dist', path.basename(asset)));
const results = await Promise.all(
  wanted.map((name) => build({ ...common, outfile: `dist/${name}.js`, ...bundles[name] })),
);
if (positionals.length === 0) {
  require('../out/write-schemas.js');
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile!.inputs));
  writeFileSync(
    'dist/third-party-notices.txt',
    thirdPartyNotices([...inputs, ...assets.map((asset) => resolve(asset))]),
  );
}
