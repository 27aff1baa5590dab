// Finds fetches by their tokens, since the marker must also go into macro bodies and half-typed code.
import { fetchFunctions, isSurfaceAccess } from '../../../model/fetch-functions';
import { type FetchSite, siteMarker, type SourcePosition } from '../../../model/launch';
import type { Written } from '../../syntax/ir';
import type { Location, TextEdit } from '../../syntax/location';

const longestSiteText = 160;

/** The index of the first of `stops` outside brackets, from `from` on. */
function findOutsideBrackets(tokens: readonly Written[], from: number, stops: readonly string[]): number {
  let depth = 0;
  for (let index = from; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (depth === 0 && stops.includes(text)) return index;
    if (text === '(' || text === '[') depth++;
    if (text === ')' || text === ']') depth--;
  }
  return tokens.length - 1;
}

function spell(tokens: readonly Written[]): string {
  const isApart = (index: number): boolean => index > 0 && tokens[index - 1]!.at.end < tokens[index]!.at.start;
  return tokens.map(({ text }, index) => (isApart(index) ? ` ${text}` : text)).join('');
}

export class Sites {
  readonly list: FetchSite[] = [];

  constructor(
    /** Whether the project has functions of its own with this name. */
    private readonly isOverloaded: (id: string) => boolean,
    private readonly hasReferences: boolean,
  ) {}

  /** Numbers the fetches among `tokens`, and returns the edits that mark them. */
  mark(tokens: readonly Written[], positionOf: (at: Location) => SourcePosition, endsMacro = false): TextEdit[] {
    return tokens.flatMap((token, index) => {
      const fetch = fetchFunctions.get(token.text);
      if (!fetch) return [];
      const [before, after] = [tokens[index - 1], tokens[index + 1]?.text];
      const isCall = after === '<' || (after === '(' && !this.isOverloaded(token.text));
      if (!(isCall || (after === undefined && endsMacro)) || ['.', '->', '##'].includes(before?.text ?? '')) return [];

      const open = findOutsideBrackets(tokens, index, ['(']);
      const close = findOutsideBrackets(tokens, open + 1, [')']);
      const text = spell(tokens.slice(index, close + 1)).slice(0, longestSiteText);
      const site = this.list.push({ ...positionOf(token.at), fetch: fetch.name, text }) - 1;

      let type = '';
      if (this.hasReferences && after === '(' && !isSurfaceAccess(fetch)) {
        const reference = spell(tokens.slice(open + 1, findOutsideBrackets(tokens, open + 1, [',', ')'])));
        type = `<decltype(texelscope::${fetch.variant === 'gather' ? 'gathered' : 'fetched'}(${reference}))>`;
      }
      const start = before?.text === '::' ? before.at.start : token.at.start;
      return [{ ...token.at, start, text: `${siteMarker(site)}${token.text}${type}` }];
    });
  }
}
