import { lastAtOrBefore } from '../lines';
import type { Location, Range } from '../location';
import type { ExpandedFile, Piece } from './expand-file';
import { gapBefore, retrace } from './macro-call';
import { commonFrame, placeBetween, type Frame, type Place, type Token } from './token';

interface Trace {
  readonly tokens: readonly Token[];
  /** Where each token starts in the call's result. */
  readonly offsets: readonly number[];
}

/** One end of a stretch of expanded text. */
interface Edge {
  readonly piece: Piece;
  /** Whether nothing of the same macro call lies beyond it. */
  readonly isOutermost: boolean;
  readonly offsetInPiece: number;
}

/** Leads from expanded text back to the source. */
export class SourceMap {
  private readonly traces = new Map<Piece, Trace>();

  constructor(
    private readonly path: string,
    private readonly source: string,
    readonly expanded: ExpandedFile,
  ) {}

  shown(start: number, end: number): Location {
    const [first, last] = this.edges(start, end);
    return this.editable(start, end) ?? this.locate(this.around(first, last));
  }

  editable(start: number, end: number): Location | undefined {
    const place = this.exactPlaces(start, end).find(({ directive }) => !directive);
    return place && this.locate(place);
  }

  spelled(start: number, end: number): Location | undefined {
    const places = this.exactPlaces(start, end);
    const place = places.find(({ directive }) => !directive) ?? places.find(({ directive }) => directive?.file);
    return place && this.locate(place);
  }

  spelledStart(start: number, end: number): Location | undefined {
    const [first] = this.edges(start, end);
    const place = first.piece.call ? this.tokenAt(first.piece, first.offsetInPiece)?.place : this.around(first, first);
    return place && place.directive?.file !== '' ? this.locate({ ...place, end: place.start }) : undefined;
  }

  spelledEnd(start: number, end: number): Location | undefined {
    const [, last] = this.edges(start, end);
    const place = last.piece.call ? this.tokenAt(last.piece, last.offsetInPiece - 1)?.place : this.around(last, last);
    return place && place.directive?.file !== '' ? this.locate({ ...place, start: place.end }) : undefined;
  }

  /** The same for two stretches of equal text only if they come from the same source. */
  origin({ start, end }: Range): string {
    const { pieces, offsets } = this.expanded;
    const [first, last] = this.edges(start, end);
    const covered = pieces.slice(lastAtOrBefore(offsets, start), lastAtOrBefore(offsets, end - 1) + 1);
    const definitions = covered.flatMap((piece) => piece.call?.macros ?? []).map(({ directive }) => directive);
    return [
      first.piece.source.start + first.offsetInPiece,
      last.piece.source.start + last.offsetInPiece,
      ...covered.slice(1).map((piece) => piece.source.start),
      ...[...new Set(definitions)].map(({ file, index }) => `${file}#${index}`),
    ].join();
  }

  private edges(start: number, end: number): [Edge, Edge] {
    const { pieces, offsets } = this.expanded;
    const edge = (inside: number, offset: number, isEnd: boolean): Edge => {
      const index = lastAtOrBefore(offsets, inside);
      const piece = pieces[index]!;
      const offsetInPiece = Math.min(offset - offsets[index]!, piece.length);
      return { piece, offsetInPiece, isOutermost: !piece.call || offsetInPiece === (isEnd ? piece.length : 0) };
    };
    return [edge(start, start, false), edge(Math.max(start, end - 1), end, true)];
  }

  private around(first: Edge, last: Edge): Place {
    return {
      directive: undefined,
      start: first.piece.source.start + (first.piece.call ? 0 : first.offsetInPiece),
      end: last.piece.call ? last.piece.source.end : last.piece.source.start + last.offsetInPiece,
    };
  }

  /** All the places that stand for exactly this text, from the innermost substitution outwards. */
  private exactPlaces(start: number, end: number): Place[] {
    const [first, last] = this.edges(start, end);
    if (first.piece !== last.piece || !first.piece.call) {
      return first.isOutermost && last.isOutermost ? [this.around(first, last)] : [];
    }
    const { tokens, offsets } = this.trace(first.piece);
    if (tokens.length === 0 || start === end) return [];
    const [from, to] = [lastAtOrBefore(offsets, first.offsetInPiece), lastAtOrBefore(offsets, last.offsetInPiece - 1)];
    return placesOfTokens(tokens[from - 1], tokens[from]!, tokens[to]!, tokens[to + 1]);
  }

  private tokenAt(piece: Piece, offset: number): Token | undefined {
    const { tokens, offsets } = this.trace(piece);
    return tokens[lastAtOrBefore(offsets, offset)];
  }

  private trace(piece: Piece): Trace {
    let trace = this.traces.get(piece);
    if (!trace) {
      const tokens = retrace(this.source, piece.call!);
      let end = 0;
      const offsets = tokens.map((token, index) => {
        end += gapBefore(token, tokens[index - 1]).length + token.text.length;
        return end - token.text.length;
      });
      this.traces.set(piece, (trace = { tokens, offsets }));
    }
    return trace;
  }

  private locate({ directive, start, end }: Place): Location {
    const base = directive?.start ?? 0;
    return { file: directive?.file ?? this.path, start: base + start, end: base + end };
  }
}

function placesOfTokens(before: Token | undefined, first: Token, last: Token, after: Token | undefined): Place[] {
  // A frame's text can stand for the tokens only if no substitution inside it gave both them and a neighbour.
  const shared = (neighbour: Token | undefined, token: Token): number =>
    (neighbour && commonFrame(neighbour.frame, token.frame)?.depth) ?? 0;
  const outermost = Math.max(shared(before, first), shared(after, last));
  const places: Place[] = [];
  let frame: Frame | undefined = commonFrame(first.frame, last.frame);
  for (; frame && frame.depth >= outermost; frame = frame.parent) places.push(placeBetween(first, last, frame));
  if (outermost === 0) places.push(placeBetween(first, last, undefined));
  return places;
}
