import type { Lexeme } from '../lexer';

/** In each group, the grammar treats all like the first. Lowering reads the real token from the source. */
const alike = [
  `int bool char float double void size_t ssize_t ptrdiff_t intptr_t uintptr_t nullptr_t char8_t char16_t char32_t
   int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`,
  'true TRUE',
  'false FALSE',
  'nullptr NULL',
  'const volatile __volatile__',
  'decltype typeof __typeof __typeof__',
  'alignof __alignof __alignof__ _Alignof',
  '+ -',
  '/ %',
  '== !=',
  '<= >=',
  '++ --',
  '+= -= *= /= %= &= |= ^= <<=',
];

const keywords = `and asm auto bitand bitor break case catch class co_await co_return co_yield compl concept consteval
  constexpr constinit continue default delete do else enum explicit extern final for friend goto if inline long mutable
  namespace new noexcept not not_eq offsetof operator or override private protected public requires return short signed
  sizeof static static_assert struct switch template this thread_local throw try typedef typename union unsigned using
  virtual while xor __thread _Atomic _Noreturn`;

const spellings = new Map<string, string>([
  ...[...alike, ...keywords.split(/\s+/), ...') ] { } ; , . = * & < > :: -> :'.split(' ')].flatMap((group) =>
    group.split(/\s+/).map((text, _, [first]): [string, string] => [text, `${first} `]),
  ),
  // The grammar takes `operator()` and `operator[]` only without a space inside.
  ['(', '('],
  ['[', '['],
]);

export function isKeyword(word: string): boolean {
  return spellings.has(word);
}

/** What the grammar is shown of a token, with the space after it. */
export function spellingOf({ kind, text, end }: Lexeme, next: Lexeme | undefined): string {
  if (kind === 'number') return '0 ';
  if (kind === 'word') return spellings.get(text) ?? 'x ';
  // Masking made two tokens of `>>`.
  if (text === '>' && next?.text === '>' && next.start === end) return '>';
  return spellings.get(text) ?? `${text} `;
}
