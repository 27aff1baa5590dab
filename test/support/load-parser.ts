import { createRequire } from 'node:module';
import { loadParser } from '../../server/syntax/parser';

const { resolve } = createRequire(import.meta.url);

await loadParser((name) => resolve(`${name.replace('.wasm', '')}/${name}`));
