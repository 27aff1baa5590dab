import { expect, test } from 'vitest';
import { combineFixes, fixInRounds } from '../../server/fixes';
import type { Finding } from '../../server/rules/finding';

const edit = (start: number, end: number, text: string, file = '/a.cu') => ({ file, start, end, text });
const fix = (safe: boolean, ...edits: ReturnType<typeof edit>[]) => ({ title: 'Fix', safe, edits: () => edits });
const finding = (...fixes: ReturnType<typeof fix>[]) => ({ fixes, at: { file: '/a.cu' } }) as unknown as Finding;
const safeOnly = { allowsUnsafe: false, mayEdit: (path: string) => path === '/a.cu' };

test('takes the first fix that the policy allows', () => {
  const fixes = [
    fix(false, edit(0, 1, 'unsafe')),
    fix(true),
    fix(true, edit(0, 1, 'elsewhere', '/b.cu')),
    fix(true, edit(0, 1, 'safe')),
  ];
  expect(combineFixes([finding(...fixes)], safeOnly).edits).toEqual([edit(0, 1, 'safe')]);
});

test('leaves out the whole of a fix that collides', () => {
  const findings = [finding(fix(true, edit(2, 6, 'a'))), finding(fix(true, edit(20, 20, 'b'), edit(4, 4, 'c')))];
  expect(combineFixes(findings, safeOnly)).toEqual({ edits: [edit(2, 6, 'a')], fixed: [findings[0]] });
});

test('lets fixes share an identical edit', () => {
  const include = edit(0, 0, '#include');
  const findings = [finding(fix(true, include, edit(5, 6, 'a'))), finding(fix(true, include, edit(9, 9, 'b')))];
  expect(combineFixes(findings, safeOnly).edits).toEqual([include, edit(5, 6, 'a'), edit(9, 9, 'b')]);
});

test('goes on to a finding that a fix uncovered, but does not repeat a fix that failed', async () => {
  const of = (rule: string) => ({ ...finding(fix(true, edit(0, 0, rule))), rule });
  const applied: string[] = [];
  const find = () => [of(applied.length === 0 ? 'first' : 'stubborn')];
  await fixInRounds(find, async ([only]) => void applied.push(only!.text), safeOnly);
  expect(applied).toEqual(['first', 'stubborn']);
});
