import type { Lexeme } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../location';
import { shapeOf, type Shape } from '../parser';
import { spellingOf } from './spelling';
import { statementAt } from './statements';
import type { TokenList } from './token-list';

/** A node of the grammar, with its place in the unmasked text. */
export interface SyntaxNode extends Range {
  readonly type: string;
  readonly field: string | undefined;
  /** Named nodes, operators and `virtual`. */
  readonly children: readonly SyntaxNode[];
  /** Whether something in it did not parse. A missing `;` does not count. */
  readonly isBroken: boolean;
}

export interface ParseResult {
  readonly root: SyntaxNode;
  /** Where the grammar met something unexpected or missed something. */
  readonly errors: readonly Range[];
  /** The first part that was past a limit. An error stands in its place. */
  readonly tooLarge: Range | undefined;
}

export function field(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  if (node) for (const child of node.children) if (child.field === name) return child;
  return undefined;
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  if (node) for (const child of node.children) if (child.type === type) return child;
  return undefined;
}

export function parseDeclarations(list: TokenList): ParseResult {
  const tree = new Tree(list);
  return tree.resultOf(tree.declarations());
}

/** Each statement is parsed alone, so that a half-typed one spoils no other, and its shape can be met again. */
export function parseBlock(list: TokenList): ParseResult {
  const tree = new Tree(list);
  return tree.resultOf(tree.body());
}

/** Tokens that the grammar reads in one go, and which of them open a block whose statements were left out. */
interface Excerpt {
  readonly tokens: readonly Lexeme[];
  readonly blocks?: ReadonlyMap<number, number>;
}

const noChildren: readonly SyntaxNode[] = [];

function shapeOfExcerpt({ tokens }: Excerpt): Shape | undefined {
  if (tokens.length > limits.statementTokens) return undefined;
  return shapeOf(tokens.map((token, at) => spellingOf(token, tokens[at + 1])));
}

function nodeOf(type: string, name: string | undefined, start: number, end: number, children = noChildren): SyntaxNode {
  const isBroken = type === 'ERROR' || children.some((child) => child.isBroken);
  return { type, field: name, start, end, children, isBroken };
}

class Tree {
  private readonly errors: Range[] = [];
  private tooLarge: Range | undefined;

  constructor(private readonly list: TokenList) {}

  resultOf(root: SyntaxNode): ParseResult {
    return { root, errors: this.errors, tooLarge: this.tooLarge };
  }

  declarations(): SyntaxNode {
    const { tokens } = this.list;
    if (tokens.length === 0) return nodeOf('translation_unit', undefined, 0, 0);
    const shape = shapeOfExcerpt(this.list);
    return shape ? this.place(shape, this.list, 0) : this.refuse(tokens[0]!.start, tokens.at(-1)!.end);
  }

  body(): SyntaxNode {
    const { list } = this;
    const last = list.tokens.length - 1;
    const { start } = list.tokens[0]!;
    const { end } = list.tokens[last]!;
    if (list.closerOf(0) !== last) this.error(end, end);
    return nodeOf(
      'compound_statement',
      undefined,
      start,
      end,
      this.statements(1, list.text(last) === '}' ? last : last + 1, 1),
    );
  }

  private statements(from: number, limit: number, depth: number): SyntaxNode[] {
    const nodes: SyntaxNode[] = [];
    for (let at = from; at < limit;) {
      const { end, blocks } = statementAt(this.list, at, limit);
      for (const node of this.statement(this.excerpt(at, end, blocks), depth)) nodes.push(node);
      at = end;
    }
    return nodes;
  }

  /** A statement inside braces, which tell the grammar that it stands in a function. */
  private excerpt(from: number, to: number, opens: readonly number[]): Excerpt {
    const { list } = this;
    const tokens: Lexeme[] = [punctuation('{', list.tokens[from]!)];
    const blocks = opens.length > 0 ? new Map<number, number>() : undefined;
    for (let at = from; at < to; at++) {
      tokens.push(list.tokens[at]!);
      if (at !== opens[blocks?.size ?? 0]) continue;
      blocks!.set(tokens.length - 1, at);
      at = list.closerOf(at) - 1;
    }
    tokens.push(punctuation('}', list.tokens[to - 1]!));
    return { tokens, blocks };
  }

  private statement(excerpt: Excerpt, depth: number): readonly SyntaxNode[] {
    const { start } = excerpt.tokens[0]!;
    const { end } = excerpt.tokens.at(-1)!;
    const shape = shapeOfExcerpt(excerpt);
    if (!shape) return [this.refuse(start, end)];
    const braces = shape.children[0];
    const isWhole = shape.children.length === 1 && braces!.type === 'compound_statement';
    return isWhole ? this.placeChildren(braces!, excerpt, depth) : [this.error(start, end)];
  }

  private place(shape: Shape, excerpt: Excerpt, depth: number): SyntaxNode {
    const { end } = excerpt.tokens[shape.last]!;
    if (shape.first === undefined) return this.error(end, end, shape.field);
    const start = Math.min(excerpt.tokens[shape.first]!.start, end);
    if (depth > limits.nesting) return this.refuse(start, end, shape.field);
    const open = shape.type === 'compound_statement' ? excerpt.blocks?.get(shape.first) : undefined;
    const children =
      open === undefined
        ? this.placeChildren(shape, excerpt, depth + 1)
        : this.statements(open + 1, this.list.closerOf(open), depth + 1);
    if (shape.type === 'ERROR') this.errors.push({ start, end });
    return nodeOf(shape.type, shape.field, start, end, children);
  }

  private placeChildren({ children }: Shape, excerpt: Excerpt, depth: number): readonly SyntaxNode[] {
    if (children.length === 0) return noChildren;
    const nodes: SyntaxNode[] = [];
    for (const child of children) {
      const node = this.place(child, excerpt, depth);
      if (child.type !== ';') nodes.push(node);
    }
    return nodes;
  }

  private error(start: number, end: number, name?: string): SyntaxNode {
    this.errors.push({ start, end });
    return nodeOf('ERROR', name, start, end);
  }

  private refuse(start: number, end: number, name?: string): SyntaxNode {
    this.tooLarge ??= { start, end };
    return this.error(start, end, name);
  }
}

function punctuation(text: string, { start, end }: Range): Lexeme {
  return { kind: 'punctuation', text, start, end };
}
