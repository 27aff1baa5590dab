import { expect, test } from 'vitest';
import { hasMixedLineEnds, withLineEndsOf } from '../../client/line-ends';

test.each([
  ['untouched lines', 'a\r\nb\nc\rd', 'a\nb\nc\nd', 'a\r\nb\nc\rd'],
  ['changed lines', 'a\nb\r\nc\nd\n', 'a\nB\nC\nd\n', 'a\nB\r\nC\nd\n'],
  ['added lines', 'a\r\nb\n', 'first\na\nnew\nb\n', 'first\na\r\nnew\r\nb\n'],
  ['removed lines', 'a\nb\nc\r\n', 'a\nc\n', 'a\nc\r\n'],
  ['a last line that gains an end', 'a\r\nb\nc', 'a\nb\nc\nd', 'a\r\nb\nc\nd'],
])('restores the ends of %s', (_, original, saved, restored) => {
  expect(hasMixedLineEnds(original)).toBe(true);
  expect(withLineEndsOf(original, saved)).toBe(restored);
});

test('leaves uniform files and UTF-16 alone', () => {
  expect(hasMixedLineEnds('a\r\nb\r\n')).toBe(false);
  expect(hasMixedLineEnds(Buffer.from('a\r\nb\r\n', 'utf16le').toString('latin1'))).toBe(false);
});
