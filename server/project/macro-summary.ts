import { scanDirectives } from '../syntax/preprocess/directive';
import { hashWord } from './words';

/** A `#define`, as far as the index cares. */
export interface MacroSummary {
  readonly name: string;
  /** Hashes of the words in its body. */
  readonly words: ReadonlySet<number>;
  /** Each `a##b` of its body, as its pieces; a parameter is ''. */
  readonly pastes: readonly (readonly string[])[];
}

export function summarizeMacro(line: string): MacroSummary | undefined {
  const macro = scanDirectives('', line)[0]?.macro;
  if (!macro) return undefined;
  const { name, parameters, body: tokens } = macro;
  const words = new Set<number>();
  const pastes: string[][] = [];
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at]!;
    if (kind !== 'word' && kind !== 'number') continue;
    const piece = parameters?.includes(text) ? '' : text;
    if (piece) words.add(hashWord(piece));
    if (tokens[at - 1]?.text === '##') pastes.at(-1)?.push(piece);
    else if (tokens[at + 1]?.text === '##') pastes.push([piece]);
  }
  return { name: name.text, words, pastes };
}
