import type { Name, RecordDeclaration, Span } from '../ir';
import type { Range } from '../location';
import type { Origin } from './fragment';
import type { Masked } from './mask';

/** What is needed to turn the nodes of one fragment into IR. */
export interface Lowering {
  readonly origin: Origin;
  readonly masked: Masked;
  readonly parent: RecordDeclaration | undefined;
  readonly isInFunction: boolean;
  /** The type parameters in scope. */
  readonly typeNames: ReadonlySet<string>;
}

export function spanOf({ origin }: Lowering, { start, end }: Range): Span {
  return origin.span(start, end);
}

export function textOf({ origin }: Lowering, { start, end }: Range): string {
  return origin.text.slice(start, end);
}

export function plainName(id: string, span: Span): Name {
  return { id, span, qualifiers: [] };
}
