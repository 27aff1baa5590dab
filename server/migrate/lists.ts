// Adds items to a list of parameters or arguments, in plain code or through macros.
import type { Call, FunctionDeclaration, Span } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import { armsAround } from './conditions';
import type { FileText } from './file-text';
import { callsIn } from './places';
import { after, before, declarationsUsing, endOf, keyOf, macroAround, startOf } from './spelling';

export interface Item {
  readonly text: string;
  /** The directive that it stands under, or nothing. */
  readonly guard: string;
}

export interface List {
  /** With its brackets. */
  readonly span: Span;
  readonly items: readonly { readonly span: Span }[];
  readonly growsAtFront: boolean;
}

function bracketOf({ span, growsAtFront }: List): Location {
  return growsAtFront ? startOf(span) : endOf(span);
}

/** Where new items go, replacing a lone `void`. */
function siteIn(code: Code, list: List): Location {
  const { items, growsAtFront } = list;
  const bracket = bracketOf(list);
  const text = code.text(bracket.file);
  const index = text.indexAt(growsAtFront ? bracket.start : bracket.start - 1);
  const neighbour = text.tokens[index + (growsAtFront ? 1 : -1)]!;
  if (items.length === 0 && neighbour.text === 'void') return neighbour.at;
  const armOf = (offset: number): unknown => armsAround(text, offset).at(-1);
  const isBeside =
    text.macroAt(bracket.start) ||
    (armOf(neighbour.at.start) === armOf(bracket.start) && !text.isDirective(neighbour.at.start));
  const edge = isBeside ? neighbour.at : text.tokens[index]!.at;
  return growsAtFront === !!isBeside ? before(edge) : after(edge);
}

/** For `LAUNCH(kernel, ...)`: among the arguments that the macro passes on as `__VA_ARGS__`. */
function siteAmongMacroArguments(code: Code, list: List, site: Location): Location | undefined {
  const text = code.text(site.file);
  const neighbour = text.word(text.indexAt(list.growsAtFront ? site.start : site.start - 1));
  const item = list.items.at(list.growsAtFront ? 0 : -1)?.span.editable();
  const macro = text.macroAt(site.start);
  const outer = item && code.text(item.file).macroCallAt(item.start);
  if (neighbour !== '__VA_ARGS__' || !item || !outer || !macro) return undefined;
  const written = code.text(item.file);
  const isSameMacro = written.word(written.indexAt(outer.start)) === macro.name.text;
  return isSameMacro ? (list.growsAtFront ? before(item) : after(item)) : undefined;
}

export function siteOf(code: Code, list: List): Location {
  const site = siteIn(code, list);
  return siteAmongMacroArguments(code, list, site) ?? site;
}

export function argumentsOf({ arguments: { span, values } }: Call, growsAtFront: boolean): List {
  return { span, items: values, growsAtFront };
}

export function parametersOf({ parameterList, parameters }: FunctionDeclaration, growsAtFront: boolean): List {
  return { span: parameterList, items: parameters, growsAtFront };
}

/** Every list that would grow by an insertion at `site`, which is inside a `#define`. */
export function listsThrough(code: Code, site: Location, growsAtFront: boolean): List[] {
  const macro = macroAround(code, site)!;
  const growsThere = (list: List): boolean =>
    macroAround(code, bracketOf(list)) === macro && keyOf(siteOf(code, list)) === keyOf(site);
  const users = declarationsUsing(code, macro);
  return [
    ...users.flatMap((user) => (user.kind === 'function' ? parametersOf(user, growsAtFront) : [])),
    ...users.flatMap(callsIn).map(({ node }) => argumentsOf(node, growsAtFront)),
  ].filter(growsThere);
}

/** What stands between items: a new line where the last one has a line to itself. */
function gapIn(text: FileText, site: Location): string {
  const line = text.tokens.slice(text.indexAt(text.lineStart(site.start) - 1) + 1, text.indexAt(site.start - 1) + 1);
  const first = line[0] && text.indexAt(line[0].at.start);
  const isAlone = first !== undefined && text.word(first - 1) === ',' && line.every((token) => token.text !== ',');
  return isAlone && text.isPlain(site.start) ? text.lineEnd + text.indentAt(site.start) : ' ';
}

/** The text that adds `items` at the list's site. Undefined where their guards cannot be written there. */
export function insertionFor(code: Code, list: List, items: readonly Item[]): string | undefined {
  const site = siteOf(code, list);
  const text = code.text(site.file);
  const isEmpty = list.items.length === 0;
  const leading = items[0]!.guard;
  if (items.some(({ guard }) => guard) && !text.isPlain(site.start)) return undefined;
  if (isEmpty && leading && items.some(({ guard }) => guard !== leading)) return undefined;
  const gap = list.growsAtFront ? ' ' : gapIn(text, site);
  const newLine = text.lineEnd + text.indentAt(site.start) + (gap === ' ' ? '    ' : '');
  let insertion = '';
  for (const [index, { text: item, guard }] of items.entries()) {
    if (guard && guard !== items[index - 1]?.guard) insertion += text.lineEnd + guard + newLine;
    if (list.growsAtFront && !isEmpty) insertion += `${item},${guard ? ' ' : gap}`;
    else insertion += isEmpty && index === 0 ? item : `,${guard ? ' ' : gap}${item}`;
    if (guard && guard !== items[index + 1]?.guard) insertion = `${insertion.trimEnd()}${text.lineEnd}#endif${newLine}`;
  }
  return insertion;
}
