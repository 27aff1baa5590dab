import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';

test('one .vsix under 6 MB serves every platform, and holds what its manifest names', async () => {
  const vsix = path.join(scratchFolder(), 'texelscope.vsix');
  await promisify(execFile)(process.execPath, ['scripts/package.mts', vsix], { cwd: projectRoot });
  const bytes = readFileSync(vsix);
  expect(bytes.length).toBeLessThan(6_000_000);

  const entries = unzipSync(bytes);
  const names = Object.keys(entries);
  const platforms = names.flatMap((name) => /koffi-(\w+-\w+)\/.*\.node$/.exec(name)?.[1] ?? []);
  expect(platforms.sort()).toEqual(['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64']);
  const named = strFromU8(entries['extension/package.json']!).match(/(dist|media)\/[\w./]+\.\w+/g)!;
  expect(names).toEqual(expect.arrayContaining([...named, 'changelog.md'].map((name) => `extension/${name}`)));
  expect(strFromU8(entries['extension/readme.md']!)).not.toContain('](docs/');
});
