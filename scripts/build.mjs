// Bundles every entry point into dist/. Names given as arguments build only those bundles.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';

const { resolve } = createRequire(import.meta.url);

const forNode = {
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['vscode', 'koffi'],
  alias: { 'web-tree-sitter': resolve('web-tree-sitter') },
};

const bundles = {};

const assets = ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-cpp/tree-sitter-cpp.wasm'];

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(bundles);
mkdirSync('dist', { recursive: true });
for (const asset of assets) copyFileSync(resolve(asset), path.join('dist', path.basename(asset)));
await Promise.all(
  wanted.map((name) =>
    build({ ...forNode, bundle: true, outfile: `dist/${name}.js`, logLevel: 'warning', ...bundles[name] }),
  ),
);
