import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { legacyFunctions } from '../../model/reference-names';
import { migrate } from '../../server/migrate';
import { projectOf } from '../support/project';
import { apply } from './migrating';

const guide = readFileSync(new URL('../../docs/porting.md', import.meta.url), 'utf8');

test('the example in the porting guide is what a migration writes', () => {
  const [before, after] = guide.matchAll(/```cuda\n(.*?)```/gs).map(([, code]) => code);
  const project = projectOf(before);
  apply(project, migrate(project, { kind: 'project' }).edits);
  expect(project.text('/project/main.cu')).toBe(after);
});

test('the porting guide names the replacement of every removed function', () => {
  for (const [id, { replacement }] of legacyFunctions)
    expect(guide).toMatch(new RegExp(`\`${id}\`.*\\|.*\`texbind::${replacement}\``));
});
