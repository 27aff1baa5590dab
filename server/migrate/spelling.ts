// From the IR back to the characters that spell it, in plain code or in a #define.
import type { Call, Declaration, MacroDefinition, NamePart, Span, Written } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { covers, textOf } from './file-text';

export function before({ file, start }: Location): Location {
  return { file, start, end: start };
}

export function after({ file, end }: Location): Location {
  return { file, start: end, end };
}

/** Where a span's first token is spelled. One from a -D flag has no spelling, so its use stands for it. */
export function startOf(span: Span): Location {
  return span.spelledStart() ?? before(span.shown());
}

export function endOf(span: Span): Location {
  return span.spelledEnd() ?? after(span.shown());
}

export function keyOf({ file, start }: Location): string {
  return `${start} ${file}`;
}

export function macroAround(code: Code, at: Location): MacroDefinition | undefined {
  return code.text(at.file).macroAt(at.start);
}

/** Where a name is written. Undefined where `##` pastes it together. */
export function tokenOf(code: Code, { id, span }: NamePart): Location | undefined {
  const { file, start } = startOf(span);
  const text = code.text(file);
  const token = text.tokens[text.indexAt(start)];
  return token?.text === id && token.at.end === endOf(span).end ? token.at : undefined;
}

/** The last token of a span, as written. */
export function lastTokenOf(code: Code, span: Span): Written {
  const { file, end } = endOf(span);
  const text = code.text(file);
  return text.tokens[text.indexAt(end - 1)]!;
}

/** The token at `index` with those that `##` pastes before it. */
export function pastedUpTo(code: Code, file: string, index: number): Location {
  const text = code.text(file);
  let first = index;
  while (text.word(first - 1) === '##') first -= 2;
  return { file, start: text.tokens[first]!.at.start, end: text.tokens[index]!.at.end };
}

/** An argument as the `#define` that spells the call writes it, if it is one name there: `tex_##field`. */
export function argumentInMacro(code: Code, call: Call, position: number): Location | undefined {
  const open = startOf(call.arguments.span);
  const text = code.text(open.file);
  const macro = text.macroAt(open.start);
  if (!macro) return undefined;
  let first = text.indexAt(open.start) + 1;
  let [depth, seen] = [0, 0];
  for (let index = first; index < text.tokens.length && covers(macro.at, text.tokens[index]!.at.start); index++) {
    const word = text.word(index);
    if (depth === 0 && (word === ',' || word === ')')) {
      if (seen++ === position) {
        const name = pastedUpTo(code, open.file, index - 1);
        return name.start === text.tokens[first]!.at.start ? name : undefined;
      }
      first = index + 1;
    } else depth += Number(word === '(') - Number(word === ')');
  }
  return undefined;
}

/** The declarations in which a macro may be expanded, by itself or through others. */
export function declarationsUsing(code: Code, macro: MacroDefinition): Declaration[] {
  const macros = code.wordsLeadingTo(macro.name.text);
  return code.mentioning(...macros).flatMap((file) => {
    const text = code.text(file);
    const uses = [...macros].flatMap((name) => text.indexesOf(name)).map((index) => text.tokens[index]!.at.start);
    return code.declarations(file).filter(({ span }) => uses.some((use) => covers(span.shown(), use)));
  });
}

/** The using declaration that holds a place. */
export function usingAround(code: Code, at: Location): Location | undefined {
  const { usings, localUsings } = code.text(at.file);
  return [...usings, ...localUsings].map(({ span }) => span.shown()).find((span) => covers(span, at.start));
}

export function isUsed(code: Code, macro: MacroDefinition): boolean {
  const { text: id } = macro.name;
  return code.mentioning(id).some((file) => {
    const text = code.text(file);
    return text.indexesOf(id).some((index) => !['define', 'undef'].includes(text.word(index - 1)));
  });
}

/** A token that reads `id` but stands for nothing in the IR. */
export interface Unread {
  readonly at: Location;
  readonly index: number;
  /** `dormant`: in a macro that nothing uses. `macro`: in one whose use was not seen. `code`: in what did not parse. */
  readonly where: 'dormant' | 'macro' | 'code';
}

/** What the IR missed of a name in one file. `read` holds the keys of the tokens that it has. */
export function unreadTokens(code: Code, file: string, id: string, read: ReadonlySet<string>): Unread[] {
  if (!code.sources.mayMention(file, id)) return [];
  const text = code.text(file);
  return text.indexesOf(id).flatMap((index): Unread[] => {
    const { at } = text.tokens[index]!;
    if (read.has(keyOf(at)) || text.word(index - 1) === '##' || text.word(index + 1) === '##') return [];
    const macro = text.macroAt(at.start);
    if (!macro) return text.isDirective(at.start) || isExpanded(code, at) ? [] : [{ at, index, where: 'code' }];
    if (macro.name.text === id || macro.parameters?.includes(id)) return [];
    return [{ at, index, where: isUsed(code, macro) ? 'macro' : 'dormant' }];
  });
}

/** Whether the token is an argument that its macro drops, quotes or pastes. In code that did not parse, none can tell. */
function isExpanded(code: Code, at: Location): boolean {
  const texts = code.readings(at.file).map(textOf);
  return texts.some((text) => text.macroCallAt(at.start + 1) && !text.isUnparsed(at));
}

/** The keys of the tokens that the IR has for a name, in these files. */
export function readTokens(code: Code, files: Iterable<string>, id: string): Set<string> {
  const places = [...files].flatMap((file) => code.places(file, id));
  return new Set(places.map(({ node }) => keyOf(startOf(node.name.span))));
}
