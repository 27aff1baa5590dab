import { attributeWords } from '../dialect';
import { braceStops, Lexer } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../location';

/** One declaration at namespace scope, found by its brackets alone. */
export interface Extent extends Range {
  readonly namespaces: readonly string[];
  /** The function bodies in it, with their braces, counted from its start. */
  readonly bodies: readonly Range[];
  /** Stands for all the rest of a file that has too many. */
  readonly isPastLimit?: boolean;
}

/** What has been seen of a declaration so far, outside any brackets. */
interface Head {
  last: string;
  lastIsWord: boolean;
  classKey: string;
  hasParameters: boolean;
  hasValue: boolean;
  hasInitializers: boolean;
  isTypedef: boolean;
}

const classKeys = new Set(['struct', 'class', 'union', 'enum']);
const lastBeforeBody = new Set([')', 'const', 'noexcept', 'override']);

/** Cuts expanded text into declarations, so that each is parsed alone, and only if it is wanted. */
export function splitDeclarations(text: string): Extent[] {
  const exact = new Splitter(text, false).split();
  return exact.isBalanced ? exact.extents : new Splitter(text, true).split().extents;
}

class Splitter {
  private readonly lexer: Lexer;
  private readonly extents: Extent[] = [];
  /** The namespaces outside each open `namespace` or `extern "C"` block. */
  private readonly outerScopes: (readonly string[])[] = [];
  private namespaces: readonly string[] = [];
  private bodies: Range[] = [];
  private start = 0;
  private hasUnclosedBrace = false;

  constructor(
    private readonly text: string,
    /** For half-typed code: a `}` that is indented no further than its declaration closes all of it. */
    private readonly trustsIndentation: boolean,
  ) {
    this.lexer = new Lexer(text);
  }

  split(): { extents: Extent[]; isBalanced: boolean } {
    const { lexer } = this;
    while (lexer.next()) {
      if (this.extents.length === limits.declarations) {
        const rest = { start: lexer.start, end: this.text.length, namespaces: [], bodies: [], isPastLimit: true };
        return { extents: [...this.extents, rest], isBalanced: true };
      }
      if (lexer.mark === '}') this.namespaces = this.outerScopes.pop() ?? this.namespaces;
      else if (lexer.mark !== ';') {
        this.start = lexer.start;
        this.bodies = [];
        const end = this.readDeclaration(0);
        const { start, namespaces, bodies } = this;
        if (end !== undefined) this.extents.push({ start, end, namespaces, bodies });
      }
    }
    return { extents: this.extents, isBalanced: !this.hasUnclosedBrace && this.outerScopes.length === 0 };
  }

  /** Reads from the current token and returns the declaration's end; nothing where it opened a scope. */
  private readDeclaration(depth: number): number | undefined {
    const { lexer } = this;
    const head = emptyHead();
    const indentation = this.indentationAt(lexer.start);
    let end = lexer.end;
    do {
      const { text } = lexer;
      if (depth === 0 && this.opensScope(text, head)) return undefined;
      if (text === ';') return lexer.end;
      if (text === '}') {
        lexer.seek(lexer.start);
        return end;
      }
      if (text === '{' && this.readBraces(head, depth, indentation) === 'body') return lexer.end;
      if (text === '(' || text === '[') this.readBrackets(text, head);
      else if (text === '<' && head.last === 'template') this.skipTemplateParameters();
      else noteToken(head, text);
      head.last = lexer.text;
      head.lastIsWord = lexer.kind === 'word';
      end = lexer.end;
    } while (lexer.next());
    return end;
  }

  private opensScope(text: string, head: Head): boolean {
    const isLinkage = text === '{' && head.last.startsWith('"C');
    const names = isLinkage ? [] : text === 'namespace' && head.last !== 'using' && this.readNamespaceNames();
    if (!names) return false;
    this.outerScopes.push(this.namespaces);
    if (this.namespaces.length < limits.nesting) this.namespaces = [...this.namespaces, ...names];
    return true;
  }

  /** Reads up to the `{`, if there is one. */
  private readNamespaceNames(): string[] | undefined {
    const { lexer } = this;
    const names: string[] = [];
    let expectsName = true;
    while (lexer.next() && !/^[{;=]$/.test(lexer.mark)) {
      if (expectsName && lexer.kind === 'word') names.push(lexer.text);
      expectsName = lexer.text === '::';
    }
    if (lexer.mark === '{') return names.length > 0 ? names : [''];
    lexer.seek(lexer.start);
    return undefined;
  }

  private readBraces(head: Head, depth: number, indentation: number | undefined): 'body' | 'other' {
    const { lexer } = this;
    const { start } = lexer;
    if (opensBody(head)) {
      this.skipBraces(indentation);
      this.bodies.push({ start: start - this.start, end: lexer.end - this.start });
      return 'body';
    }
    if (head.classKey && head.classKey !== 'enum' && !head.hasValue && depth < limits.nesting) {
      while (lexer.next() && lexer.mark !== '}') this.readDeclaration(depth + 1);
      this.hasUnclosedBrace ||= lexer.mark !== '}';
    } else this.skipBraces(indentation);
    return 'other';
  }

  private skipBraces(indentation = 0): void {
    const { lexer } = this;
    let depth = 1;
    while (depth > 0 && lexer.nextAmong(braceStops)) {
      const { mark } = lexer;
      if (mark === '{') depth++;
      if (mark !== '}') continue;
      const closesAll = this.trustsIndentation && (this.indentationAt(lexer.start) ?? Infinity) <= indentation;
      depth = closesAll ? 0 : depth - 1;
    }
    this.hasUnclosedBrace ||= depth > 0;
  }

  /** Undefined where something else stands before `offset` on its line. */
  private indentationAt(offset: number): number | undefined {
    let at = offset;
    while (this.text[at - 1] === ' ' || this.text[at - 1] === '\t') at--;
    return at === 0 || this.text[at - 1] === '\n' ? offset - at : undefined;
  }

  private readBrackets(open: string, head: Head): void {
    const { lexer } = this;
    if (open === '(' && !attributeWords.has(head.last) && head.last !== 'decltype') head.hasParameters = true;
    for (let depth = 1, inBraces = 0; depth > 0 && lexer.next();) {
      const { mark } = lexer;
      if (mark === '(' || mark === '[') depth++;
      else if (mark === ')' || mark === ']') depth--;
      else if (mark === '{') inBraces++;
      else if (mark === '}') inBraces--;
      // The bracket was never closed.
      if (inBraces <= 0 && (mark === ';' || (mark === '}' && this.indentationAt(lexer.start) === 0)))
        return lexer.seek(lexer.start);
    }
  }

  private skipTemplateParameters(): void {
    const { lexer } = this;
    for (let depth = 1; depth > 0 && lexer.next();) {
      const { text } = lexer;
      if (text === '(') this.readBrackets(text, emptyHead());
      else if (text === '<') depth++;
      else if (text === '>' || text === '>>') depth -= text.length;
      else if (text === ';' || text === '{') return lexer.seek(lexer.start);
    }
  }
}

function emptyHead(): Head {
  return {
    last: '',
    lastIsWord: false,
    classKey: '',
    hasParameters: false,
    hasValue: false,
    hasInitializers: false,
    isTypedef: false,
  };
}

function noteToken(head: Head, text: string): void {
  if (text === '=' && head.last !== 'operator') head.hasValue = true;
  else if (text === ':' && (head.last === ')' || head.last === 'noexcept')) head.hasInitializers = true;
  else if (text === 'typedef') head.isTypedef = true;
  else if (classKeys.has(text) && !head.hasParameters) head.classKey ||= text;
  else if (classKeys.has(text) && head.last !== '->') {
    // What came before was a macro call that we could not expand.
    head.classKey = text;
    head.hasParameters = false;
  }
}

function opensBody(head: Head): boolean {
  if (head.hasValue || head.isTypedef) return false;
  if (head.hasInitializers && (head.lastIsWord || head.last === '>')) return false;
  return head.last === '' || (head.hasParameters && (!head.classKey || lastBeforeBody.has(head.last)));
}
