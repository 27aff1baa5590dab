import { attributeWords } from '../dialect';
import { Lexer, skipBrackets } from '../lexer';
import { limits } from '../limits';
import type { Range } from '../preprocess/expand-file';

/** One declaration at namespace scope, found by its brackets alone. */
export interface Extent extends Range {
  readonly namespaces: readonly string[];
  /** The function bodies in it, with their braces, counted from its start. */
  readonly bodies: readonly Range[];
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
  return new Splitter(text).split();
}

class Splitter {
  private readonly lexer: Lexer;
  private readonly extents: Extent[] = [];
  /** The namespaces outside each open `namespace` or `extern "C"` block. */
  private readonly outerScopes: (readonly string[])[] = [];
  private namespaces: readonly string[] = [];
  private bodies: Range[] = [];
  private start = 0;
  /** Set once a brace turns out to be unclosed, as while typing. From then on a `}` in column 1 closes everything. */
  private trustsIndentation = false;

  constructor(private readonly text: string) {
    this.lexer = new Lexer(text);
  }

  split(): Extent[] {
    const { lexer } = this;
    while (lexer.next()) {
      if (lexer.mark === '}') this.namespaces = this.outerScopes.pop() ?? this.namespaces;
      else if (lexer.mark !== ';') {
        this.start = lexer.start;
        this.bodies = [];
        const end = this.readDeclaration(0);
        const { start, namespaces, bodies } = this;
        if (end !== undefined) this.extents.push({ start, end, namespaces, bodies });
      }
    }
    return this.extents;
  }

  /** Reads from the current token and returns the declaration's end; nothing where it opened a scope. */
  private readDeclaration(depth: number): number | undefined {
    const { lexer } = this;
    const head = emptyHead();
    let end = lexer.end;
    do {
      const { text } = lexer;
      if (depth === 0 && this.opensScope(text, head)) return undefined;
      if (text === ';') return lexer.end;
      if (text === '}') {
        lexer.seek(lexer.start);
        return end;
      }
      if (text === '{' && this.readBraces(head, depth) === 'body') return lexer.end;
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

  private readBraces(head: Head, depth: number): 'body' | 'other' {
    const { lexer } = this;
    const { start } = lexer;
    if (opensBody(head)) {
      this.skipBraces();
      this.bodies.push({ start: start - this.start, end: lexer.end - this.start });
      return 'body';
    }
    if (head.classKey && head.classKey !== 'enum' && !head.hasValue && depth < limits.nesting) {
      while (lexer.next() && lexer.mark !== '}') this.readDeclaration(depth + 1);
    } else this.skipBraces();
    return 'other';
  }

  private skipBraces(): void {
    const { lexer } = this;
    const { end } = lexer;
    if (!this.trustsIndentation && skipBrackets(lexer, '{', '}')) return;
    this.trustsIndentation = true;
    lexer.seek(end);
    for (let depth = 1; depth > 0 && lexer.next();) {
      if (lexer.mark === '{') depth++;
      else if (lexer.mark === '}') depth = this.startsColumn() ? 0 : depth - 1;
    }
  }

  private startsColumn(): boolean {
    return this.text[this.lexer.start - 1] === '\n';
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
      if (inBraces <= 0 && (mark === ';' || (mark === '}' && this.startsColumn()))) return lexer.seek(lexer.start);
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
