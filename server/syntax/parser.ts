// The only file that talks to tree-sitter.
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { limits } from './limits';
import { lastAtOrBefore } from './lines';

/** A node of tree-sitter's tree, copied out so that the tree can be freed. It fits any tokens of the same kinds. */
export interface Shape {
  readonly type: string;
  readonly field: string | undefined;
  /** The indices of its first and last token. What is missing has only `last`, the token that it should follow. */
  readonly first: number | undefined;
  readonly last: number;
  /** Named nodes, operators, `virtual` and what is missing. */
  readonly children: readonly Shape[];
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
    // Optimizing the parser's huge functions would cost V8 more time than it saves, and 40 MB that it never gives back.
    setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
    await Parser.init({ locateFile: locate });
    const language = await Language.load(locate('tree-sitter-cpp.wasm'));
    const { types, fields } = language;
    const isNamed = types.map((type, id) => type === 'virtual' || language.nodeTypeIsNamed(id));
    const isLeaf = types.map((type, id) => !isNamed[id] || leafTypes.test(type));
    grammar = { parser: new Parser().setLanguage(language), types, fields, isNamed, isLeaf };
  })());
}

const known = new Map<string, Shape | undefined>();
let knownCharacters = 0;
const mostKnownCharacters = 300_000;

/**
 * The tree of tokens, each spelled with any space after it. Undefined where the grammar's work grows out of proportion.
 * Trees are remembered: with names and numbers spelled alike, most statements of a real project repeat an earlier one.
 */
export function shapeOf(spellings: readonly string[]): Shape | undefined {
  const text = spellings.join('');
  let shape = known.get(text);
  if (shape || known.has(text)) return shape;
  shape = runGrammar(text, spellings);
  if (text.length > mostKnownCharacters / 10) return shape;
  if ((knownCharacters += text.length) > mostKnownCharacters) {
    known.clear();
    knownCharacters = text.length;
  }
  known.set(text, shape);
  return shape;
}

function runGrammar(text: string, spellings: readonly string[]): Shape | undefined {
  if (!grammar) throw new Error('loadParser() has not finished.');
  // Counting the parser's reports, not time, keeps results the same on every machine.
  let reportsLeft = 200 + text.length / 2;
  const tree = grammar.parser.parse(text, null, { progressCallback: () => --reportsLeft < 0 });
  if (!tree) {
    grammar.parser.reset();
    return undefined;
  }
  let end = 0;
  const starts = spellings.map(({ length }) => (end += length) - length);
  const cursor = tree.walk();
  try {
    return new TreeCopy(grammar, cursor, starts, tree.rootNode.hasError).copy(cursor.nodeTypeId, 0);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const noChildren: readonly Shape[] = [];

class TreeCopy {
  constructor(
    private readonly grammar: Grammar,
    private readonly cursor: TreeCursor,
    private readonly tokenStarts: readonly number[],
    private readonly hasError: boolean,
  ) {}

  copy(typeId: number, depth: number): Shape {
    const { cursor, tokenStarts } = this;
    const type = this.grammar.types[typeId] ?? 'ERROR';
    const field = this.grammar.fields[cursor.currentFieldId] ?? undefined;
    const first = this.hasError && cursor.nodeIsMissing ? undefined : lastAtOrBefore(tokenStarts, cursor.startIndex);
    const last = lastAtOrBefore(tokenStarts, cursor.endIndex - 1);
    // The levels to spare are for what is put around a fragment.
    const isLeaf = depth > limits.nesting + 4 || this.grammar.isLeaf[typeId];
    return { type, field, first, last, children: isLeaf ? noChildren : this.copyChildren(type, depth + 1) };
  }

  private copyChildren(parentType: string, depth: number): readonly Shape[] {
    const { cursor } = this;
    if (!cursor.gotoFirstChild()) return noChildren;
    const children: Shape[] = [];
    const mayHaveOperator = parentType.endsWith('_expression');
    do {
      const typeId = cursor.nodeTypeId;
      const isWanted =
        this.grammar.isNamed[typeId] !== false ||
        (mayHaveOperator && cursor.currentFieldId !== 0) ||
        (this.hasError && cursor.nodeIsMissing);
      if (isWanted) children.push(this.copy(typeId, depth));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    // A copy has no room to spare.
    return children.slice();
  }
}
