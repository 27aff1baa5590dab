// Old code has macros like `width` or `Format`, which would rewrite the binding header and the headers that it includes.
import { definitionMark } from '../project/file-summary';
import { lex } from '../syntax/lexer';
import type { Code } from './code';
import { distinct } from './collections';

/** Everyday words that <mutex>, <string>, <vector> and the unordered containers declare. */
const standardWords = `abs array at back base begin bucket byte capacity ceil clear code copy count data den distance
  duration empty end extent fill find first floor front get giga greater hash hours index insert key kilo left length
  less max mega micro milli min minus minutes move nano next num pair period plus pointer prev rank ratio ref reference
  rep right round second seconds set size swap time tuple type value what zero`.split(/\s+/);

/** A project that defines one of CUDA's names or the compiler's means the header to see that. */
function isPlainName(word: string): boolean {
  return /^(?!cuda|size_t$)[A-Za-z]\w*$/.test(word) && /[a-z]/.test(word);
}

/** `text`, with the macros of `files` that share a name with anything in it set aside while it is read. */
export function shielded(code: Code, text: string, files: ReadonlySet<string>): string {
  const isMacro = (word: string): boolean =>
    code
      .mentioning(definitionMark(word))
      .some((file) => files.has(file) && code.text(file).macros.some(({ name }) => name.text === word));
  const words = distinct([...lex(text).map((token) => token.text), ...standardWords]);
  const names = words.filter(isPlainName).filter(isMacro).sort();
  if (names.length === 0) return text;
  return [
    '// These macros of the project are set aside, as they have names that the code below uses.\n',
    ...names.map((name) => `#pragma push_macro("${name}")\n#undef ${name}\n`),
    `\n${text}\n`,
    ...names.map((name) => `#pragma pop_macro("${name}")\n`),
  ].join('');
}
