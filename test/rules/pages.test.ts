import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ruleIds, rules } from '../../server/rules';
import { rulesBroken } from './twins';

const read = (name) => readFileSync(new URL(`../../docs/rules/${name}.md`, import.meta.url), 'utf8');
const codeBlock = (page, language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(page)[1];

/** The pages' diffs have no line numbers: each hunk is found by its text. */
function patched(example, diff) {
  return diff.split('@@\n').reduce((text, hunk) => {
    const without = (sign) => hunk.replaceAll(new RegExp(`^[${sign}].*\n`, 'gm'), '').replaceAll(/^./gm, '');
    expect(text).toContain(without('+'));
    return text.replace(without('+'), () => without('-'));
  }, example);
}

test('the index links to the page of every rule', () => {
  const linked = [...read('README').matchAll(/\]\(([a-z-]+)\.md\)/g)].map(([, rule]) => rule);
  expect(linked.toSorted()).toEqual(ruleIds.toSorted());
});

describe.each(rules.map(({ id }) => id))('%s', (rule) => {
  test('has a page of the usual shape, and tests of its own', () => {
    const sections = ['What it finds', 'Why it matters', 'Example', 'Instead', 'Fix safety'];
    expect(read(rule).match(/^#+ .*/gm)).toEqual([`# ${rule}`, ...sections.map((title) => `## ${title}`)]);
    expect(existsSync(new URL(`${rule}.test.ts`, import.meta.url))).toBe(true);
  });

  test("finds its page's example, and accepts the change that the page suggests", () => {
    const example = codeBlock(read(rule), 'cuda');
    expect(rulesBroken(example, rule)).toEqual([rule]);
    expect(rulesBroken(patched(example, codeBlock(read(rule), 'diff')), rule)).toEqual([]);
  });
});
