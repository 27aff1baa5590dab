import type { SourcePosition } from '../../model/launch';
import { cached } from '../syntax/cached';
import type { Sources } from '../syntax/ir';
import { Lines } from '../syntax/lines';
import type { Location } from '../syntax/location';

/** Turns offsets into lines and columns, for one version of the sources. */
export class Positions {
  private readonly lines = new Map<string, Lines>();

  constructor(private readonly sources: Sources) {}

  of({ file, start }: Location): SourcePosition {
    const lines = cached(this.lines, file, () => new Lines(this.sources.source(file)?.text ?? ''));
    return { file, ...lines.at(start) };
  }
}
