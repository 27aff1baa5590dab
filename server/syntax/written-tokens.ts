import type { Written } from './ir';
import { Lexer } from './lexer';
import { limits } from './limits';

/** The tokens of a stretch of a file. Of a table too long to be a statement, the rest is left out but for open braces. */
export function writtenTokens(file: string, text: string, from?: number, to?: number): Written[] {
  const tokens: Written[] = [];
  let statementLength = 0;
  for (const lexer = new Lexer(text, from, to); lexer.next();) {
    const { mark, start, end } = lexer;
    statementLength = mark === ';' || mark === '#' ? 0 : statementLength + 1;
    const isLeftOut = statementLength > limits.statementTokens;
    if (isLeftOut && mark === '}' && tokens.at(-1)!.text === '{') tokens.pop();
    else if (!isLeftOut || mark === '{' || mark === '}') tokens.push({ text: lexer.text, at: { file, start, end } });
  }
  return tokens;
}
