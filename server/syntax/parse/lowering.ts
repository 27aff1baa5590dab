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

const noQualifiers: Name['qualifiers'] = [];

export function plainName(id: string, span: Span): Name {
  return { id, span, qualifiers: noQualifiers };
}

/** A node's range with the CUDA words before it, which the grammar never saw. */
export function withLeadIn({ masked }: Lowering, { start, end }: Range): Range {
  return { start: masked.leadIns.get(start) ?? start, end };
}
