import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { limits } from './limits';
import type { Masked } from './parse/mask';

/** A node of tree-sitter's tree, copied out so that the tree can be freed. Offsets are those of the unmasked text. */
export interface SyntaxNode {
  readonly type: string;
  readonly field: string | undefined;
  readonly start: number;
  readonly end: number;
  /** Named nodes, operators and `virtual`. */
  readonly children: readonly SyntaxNode[];
  /** Whether something in it did not parse. A missing `;` does not count. */
  readonly isBroken: boolean;
}

export interface ParseResult {
  readonly root: SyntaxNode;
  /** Where the grammar met something unexpected or missed something. */
  readonly errors: readonly SyntaxNode[];
  /** Whether nodes past the nesting limit were replaced by errors. */
  readonly isTooDeep: boolean;
}

interface Grammar {
  readonly parser: Parser;
  readonly types: readonly string[];
  readonly fields: readonly (string | null)[];
  readonly isNamed: readonly boolean[];
  readonly isLeaf: readonly boolean[];
}

const leafTypes = /(?<!qualified_)identifier$|^(?:number|string|char)_literal$|^primitive_type$/;

let grammar: Grammar | undefined;
let loading: Promise<void> | undefined;

/** Must have finished before anything is parsed. By default the `.wasm` files lie beside the bundle. */
export function loadParser(locate = (name: string): string => path.join(__dirname, name)): Promise<void> {
  return (loading ??= (async () => {
    await Parser.init({ locateFile: locate });
    const language = await withoutOptimizing(() => Language.load(locate('tree-sitter-cpp.wasm')));
    const { types, fields } = language;
    const isNamed = types.map((type, id) => type === 'virtual' || language.nodeTypeIsNamed(id));
    const isLeaf = types.map((type, id) => !isNamed[id] || leafTypes.test(type));
    grammar = { parser: new Parser().setLanguage(language), types, fields, isNamed, isLeaf };
  })());
}

/** V8 would spend half a second and much memory on the grammar's huge lexer functions, which gain nothing by it. */
async function withoutOptimizing<Result>(load: () => Promise<Result>): Promise<Result> {
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  try {
    return await load();
  } finally {
    setFlagsFromString('--wasm-dynamic-tiering');
  }
}

/** Undefined where the grammar's work on it grows out of proportion. */
export function parse(masked: Masked): ParseResult | undefined {
  if (!grammar) throw new Error('loadParser() has not finished.');
  // Counting the parser's reports, not time, keeps results the same on every machine.
  let reportsLeft = 200 + masked.text.length / 4;
  const tree = grammar.parser.parse(masked.text, null, { progressCallback: () => --reportsLeft < 0 });
  if (!tree) {
    grammar.parser.reset();
    return undefined;
  }
  const cursor = tree.walk();
  try {
    return new TreeCopy(grammar, cursor, masked, tree.rootNode.hasError).result();
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const noChildren: readonly SyntaxNode[] = [];

class TreeCopy {
  private readonly errors: SyntaxNode[] = [];
  private isTooDeep = false;

  constructor(
    private readonly grammar: Grammar,
    private readonly cursor: TreeCursor,
    private readonly masked: Masked,
    private readonly hasError: boolean,
  ) {}

  result(): ParseResult {
    return { root: this.copy(this.cursor.nodeTypeId, 0), errors: this.errors, isTooDeep: this.isTooDeep };
  }

  private copy(typeId: number, depth: number): SyntaxNode {
    const { cursor, masked } = this;
    this.isTooDeep ||= depth > limits.nesting;
    const isMissing = this.hasError && cursor.nodeIsMissing;
    const grammarType = this.grammar.types[typeId] ?? 'ERROR';
    const type = depth > limits.nesting || (isMissing && grammarType !== ';') ? 'ERROR' : grammarType;
    const field = this.grammar.fields[cursor.currentFieldId] ?? undefined;
    const end = masked.endOf(cursor.endIndex);
    const start = isMissing ? end : Math.min(masked.startOf(cursor.startIndex), end);
    const isLeaf = depth > limits.nesting || this.grammar.isLeaf[typeId];
    const children = isLeaf ? noChildren : this.copyChildren(type, depth + 1);
    const isBroken = type === 'ERROR' || children.some((child) => child.isBroken);
    const node = { type, field, start, end, children, isBroken };
    if (isMissing || type === 'ERROR') this.errors.push(node);
    return node;
  }

  private copyChildren(parentType: string, depth: number): readonly SyntaxNode[] {
    const { cursor } = this;
    if (!cursor.gotoFirstChild()) return noChildren;
    const children: SyntaxNode[] = [];
    const mayHaveOperator = parentType.endsWith('_expression');
    do {
      const typeId = cursor.nodeTypeId;
      const isWanted =
        this.grammar.isNamed[typeId] !== false ||
        (mayHaveOperator && cursor.currentFieldId !== 0) ||
        (this.hasError && cursor.nodeIsMissing);
      const child = isWanted ? this.copy(typeId, depth) : undefined;
      if (child && child.type !== ';') children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return children;
  }
}

export function field(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === name);
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.type === type);
}
