// The grammar has no symbol table, and guesses wrong at `(x) + y` or `a < b && c > (d)`. These settle such cases.
import { macroLike } from '../dialect';
import { isKeyword } from './spelling';
import type { TokenList } from './token-list';

const startsOperand = new Set(['*', '&', '-', '+', '(']);
const beforeOperand = new Set(['return', 'else', 'case', 'sizeof']);
const beforeExpression = new Set([...beforeOperand, 'do', 'throw', 'delete', 'co_return']);
const assignments = new Set('= += -= *= /= %= &= |= ^= <<= >>='.split(' '));
const notCallees = new Set('if for while switch catch decltype typeof __typeof__ return sizeof new'.split(' '));
const afterCall = new Set(['and', 'or', 'xor', 'const', 'noexcept', 'override']);
const lookahead = 64;
const longestLaunch = 400;

/** Whether the parentheses at `open` could be read both as a cast and as an operand, and which they are. */
export function readParentheses(
  list: TokenList,
  open: number,
  isType: (name: string) => boolean,
): 'cast' | 'operand' | undefined {
  const close = list.closerOf(open);
  if (startsWithAssignment(list, open)) return 'operand';
  if (!startsOperand.has(list.text(close + 1)) || !list.isWord(open + 1)) return undefined;
  if (list.isWord(open - 1) && !beforeOperand.has(list.text(open - 1))) return undefined;
  if (list.endOfName(open + 1) === close - 1)
    return isType(list.text(close - 1)) || isPlainCast(list, close + 1, isType) ? 'cast' : 'operand';
  // `(a[i])` and `(f(x))` are also types, which nobody casts to; `(T (*)[2])` is one that they do.
  const inner = list.endOfName(open + 1) + 1;
  const isCallOrElement = /^[[(<]$/.test(list.text(inner)) && /^[\])]$/.test(list.text(close - 1));
  const isSizeOfArray = list.text(open - 1) === 'sizeof' && isType(list.text(inner - 1));
  return isCallOrElement && !isSizeOfArray && !list.has(inner, '(', '*', ')') ? 'operand' : undefined;
}

/** The grammar takes `(a = b, c)` for a fold expression. */
function startsWithAssignment(list: TokenList, open: number): boolean {
  if (!assignments.has(list.text(open + 2)) || !list.isWord(open + 1)) return false;
  return list.isWord(open - 1) ? list.text(open - 1) === 'return' : !/^[)\]>]$/.test(list.text(open - 1));
}

/** Whether the name at `at` is a pointer that takes its value in parentheses, as in `float* row(image + width);`. */
export function isPointerWithValue(list: TokenList, at: number): boolean {
  if (list.text(at - 1) !== '*' || list.text(at + 1) !== '(' || list.text(list.closerOf(at + 1) + 1) !== ';')
    return false;
  let first = at - 1;
  while (first > at - lookahead && (list.isWord(first - 1) || /^(?:::|\*)$/.test(list.text(first - 1)))) first--;
  if (!/^[;{}]$/.test(list.text(first - 1)) || !list.isWord(first) || beforeExpression.has(list.text(first)))
    return false;
  return /^[(\d]/.test(list.text(at + 2)) || /^(?:[-+.]|->)$/.test(list.text(at + 3));
}

/** Whether `(name)` at `open` holds a type, or is followed by an operand, as only a cast can be. */
function isPlainCast(list: TokenList, open: number, isType: (name: string) => boolean): boolean {
  const after = list.closerOf(open) + 1;
  if (list.text(open) !== '(' || after !== open + 3) return false;
  return isType(list.text(open + 1)) || (list.isWord(after) && !isKeyword(list.text(after)));
}

/** Whether the `<` at `at`, in a function body, surely opens no template arguments. */
export function isComparison(list: TokenList, at: number): boolean {
  if (!list.isWord(at - 1) || list.text(at - 1) === 'operator') return false;
  let isLogical = false;
  for (let index = at + 1; index < at + lookahead; index = list.closerOf(index) + 1) {
    const text = list.text(index);
    if (text === ';' || text === ')' || text === ']' || text === '') return true;
    if (text === '<' || text === '>>') return isLogical || list.tokens[index + 1]?.kind === 'number';
    if (text === '&&' || text === '||') isLogical ||= !/^[>,.]/.test(list.text(index + 1));
    if (text !== '>') continue;
    if (isLogical) return list.text(index + 1) !== '::' && !/_[tv]$/.test(list.text(at - 1));
    const startsArguments = list.text(at - 2) === '(' && list.isWord(at - 3) && !notCallees.has(list.text(at - 3));
    return list.tokens[index + 1]?.kind === 'number' || (startsArguments && list.isWord(index + 1));
  }
  return false;
}

/** Past three `bracket`s however they are spaced, or `at` where there are not three. */
export function afterTriple(list: TokenList, at: number, bracket: '<' | '>'): number {
  let [end, joined] = [at, ''];
  while (joined.length < 3 && list.text(end)[0] === bracket) joined += list.text(end++);
  return joined === bracket.repeat(3) ? end : at;
}

/** Where the `>>>` starts, if a launch's `<<<` starts at `at`. */
export function launchEnd(list: TokenList, at: number): number | undefined {
  const first = afterTriple(list, at, '<');
  if (first === at || list.text(at - 1) === 'operator') return undefined;
  for (let index = first; index < first + longestLaunch && list.text(index) !== ';'; index++) {
    const after = afterTriple(list, index, '>');
    if (after > index && list.text(after) === '(') return index;
  }
  return undefined;
}

/** Qt's words around an access specifier: `Q_OBJECT public:` and `public slots:`. */
export function isBesideAccess(list: TokenList, at: number): boolean {
  const isAccess = (index: number): boolean => /^(?:public|private|protected)$/.test(list.text(index));
  if (list.text(at + 1) === ':') return isAccess(at - 1);
  return list.text(at + 2) === ':' && isAccess(at + 1);
}

/** The `API` of `class API Image {`. */
export function isExportMacro(list: TokenList, at: number): boolean {
  const before = list.text(at - 1);
  if ((before !== 'class' && before !== 'struct') || !macroLike.test(list.text(at))) return false;
  return list.isWord(at + 1) && list.text(at + 1) !== 'final' && /^(?:[{:]|final)$/.test(list.text(at + 2));
}

/** What follows a statement `NAME(...)` at `at` where only an unknown macro would allow it: another, or a block. */
export function afterStatementMacro(list: TokenList, at: number): 'statement' | 'block' | undefined {
  const after = list.closerOf(at + 1) + 1;
  if (list.text(at + 1) !== '(' || after === at + 2 || isKeyword(list.text(at))) return undefined;
  if (!/^(?:[;{}]|else)$/.test(list.text(at - 1))) return undefined;
  if (list.text(after) === '{') return macroLike.test(list.text(at)) ? 'block' : undefined;
  return list.isWord(after) && !afterCall.has(list.text(after)) ? 'statement' : undefined;
}

/** Past what the grammar reads only if it is shown one name for it, or `at` where nothing of the kind starts. */
export function afterOddName(list: TokenList, at: number): number {
  const [before, text] = [list.text(at - 1), list.text(at)];
  if (text === 'typeid' || text === 'va_arg' || text === 'offsetof')
    return list.text(at + 1) === '(' ? list.closerOf(at + 1) + 1 : at;
  if (text === 'operator' && (before === '.' || before === '->')) return list.closerOf(at + 1) + 1;
  // `unsigned char(x)`, which MSVC takes.
  if (text === 'unsigned') return /^(?:=|return)$/.test(before) && list.text(at + 2) === '(' ? at + 2 : at;
  if (before !== 'new') return at;
  // The `T*` of `new T*[n]`.
  let end = at;
  while (end < at + lookahead && !/^[[({;)]?$/.test(list.text(end))) end++;
  return list.text(end - 1) === '*' && list.text(end) === '[' ? end : at;
}

/** Past the `#pragma unroll` that a macro left at `at`, which some compilers take. */
export function afterPragma(list: TokenList, at: number): number {
  if (!list.has(at, '#', 'pragma', 'unroll')) return at;
  return list.tokens[at + 3]?.kind === 'number' ? at + 4 : at + 3;
}

/** Whether the braces at `open` are a parameter's default value. */
export function isDefaultArgument(list: TokenList, open: number): boolean {
  if (list.text(open - 1) !== '=') return false;
  let at = list.closerOf(open) + 1;
  for (let steps = 0; steps < lookahead && !/^[);}]?$/.test(list.text(at)); steps++) at = list.closerOf(at) + 1;
  return list.text(at) === ')';
}
