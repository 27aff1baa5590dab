import type { Using } from '../ir';
import { Lexer } from '../lexer';
import type { Origin } from './fragment';

/** Found from tokens alone, so that no function body has to be parsed for them. */
export function usingsIn(origin: Origin, where: 'inside braces' | 'outside braces'): Using[] {
  if (!/\b(?:using|namespace)\b/.test(origin.text)) return [];
  const usings: Using[] = [];
  const lexer = new Lexer(origin.text);
  while (lexer.next() && lexer.mark !== '{') if (where === 'outside braces') usings.push(...readUsing(origin, lexer));
  if (where === 'inside braces') while (lexer.next()) usings.push(...readUsing(origin, lexer));
  return usings;
}

function readUsing(origin: Origin, lexer: Lexer): Using[] {
  const { start, text: keyword } = lexer;
  if (keyword !== 'using' && keyword !== 'namespace') return [];
  const words: string[] = [];
  let isAlias = false;
  while (lexer.next() && lexer.mark !== ';') {
    if (lexer.kind === 'word') words.push(lexer.text);
    else if (lexer.mark === '=' && keyword === 'namespace') isAlias = true;
    else if (lexer.text !== '::') return [];
  }
  const common = { span: origin.span(start, lexer.end), namespaces: origin.namespaces };
  const [first, ...rest] = words;
  if (isAlias) return [{ kind: 'alias', ...common, alias: first, target: rest }];
  return [
    first === 'namespace' ? { kind: 'namespace', ...common, target: rest } : { kind: 'name', ...common, target: words },
  ];
}
