// The typed form of the source that everything above syntax/ reads. Macros are already expanded in it.
// A declaration whose expanded text has not changed keeps its identity across edits, and its spans follow it.
import type { Location } from './location';

/** A stretch of macro-expanded text, which knows its way back to the source. */
export interface Span {
  /** Where to point a user: the text itself if the user wrote it here, else the outermost macro call around it. */
  shown(): Location;
  /** The source that stands for exactly this text: plain code, a macro argument or a whole macro call. */
  editable(): Location | undefined;
  /** Like `editable`, but also follows text into the one `#define` body that spells it. */
  spelled(): Location | undefined;
  /** The empty stretch before its first token, where that is spelled: in the file or a `#define`, `a##b` as a whole. */
  spelledStart(): Location | undefined;
  /** Likewise, after its last token. */
  spelledEnd(): Location | undefined;
  /** The expanded text. */
  text(): string;
}

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface NamePart {
  /** Also `operator+`, `operator()`, `~Image`, and `operator cast` for a conversion function. */
  readonly id: string;
  /** The grammar cannot tell a lone name's kind, so `N` in `f<N>` may arrive as either. */
  readonly templateArguments?: readonly (Type | Expression)[];
  /** Of `id` alone. */
  readonly span: Span;
}

/** `a::b<T>::c`: `id` is `c`, and `qualifiers` holds `a` and `b<T>`. */
export interface Name extends NamePart {
  readonly qualifiers: readonly NamePart[];
  /** Written with a leading `::`. */
  readonly isGlobal?: boolean;
}

export type Type =
  /** Built-in types have one spelling: `unsigned int`, `long long`, `signed char`, `auto`. `struct X` is `X`. */
  | (Node<'namedType'> & { readonly name: Name; readonly isConst: boolean })
  | (Node<'pointerType'> & { readonly to: Type })
  | (Node<'referenceType'> & { readonly to: Type; readonly isRvalue: boolean })
  | (Node<'arrayType'> & { readonly of: Type; readonly length?: Expression })
  | (Node<'typeOf'> & { readonly expression: Expression })
  /** A record defined in place: `struct { ... } x`, `typedef struct { ... } T`. */
  | (Node<'recordType'> & { readonly record: RecordDeclaration })
  | Node<'unknownType'>;

export interface ArgumentList {
  readonly values: readonly Expression[];
  /** Includes the brackets. */
  readonly span: Span;
}

export interface NumberLiteral extends Node<'number'> {
  readonly value: number;
  readonly type: 'int' | 'unsigned' | 'float' | 'double' | 'bool' | 'char' | 'null';
}

export interface Call extends Node<'call'> {
  /** `float(x)` and `T(x)` are calls too, since only name lookup can tell. */
  readonly callee: Expression;
  readonly arguments: ArgumentList;
  /** The `<<<...>>>` of a kernel launch. */
  readonly launch?: ArgumentList;
}

export interface Braces extends Node<'braces'> {
  readonly type?: Type;
  readonly items: readonly { readonly designator?: string; readonly value: Expression }[];
}

export interface Capture {
  /** `this` too. */
  readonly id: string;
  /** Of `[id = value]`. */
  readonly value?: Expression;
  readonly isReference: boolean;
}

export interface Lambda extends Node<'lambda'> {
  readonly captures: readonly Capture[];
  /** Whether it has `[=]`. */
  readonly copiesByDefault: boolean;
  readonly templateParameters?: readonly TemplateParameter[];
  readonly parameters: readonly Variable[];
  readonly body: Block;
}

export type Expression =
  | NumberLiteral
  | Call
  | Braces
  | Lambda
  | (Node<'string'> & { readonly value: string })
  /** `this` is a name. */
  | (Node<'name'> & { readonly name: Name })
  | (Node<'member'> & { readonly object: Expression; readonly name: Name; readonly isArrow: boolean })
  | (Node<'index'> & { readonly object: Expression; readonly index: Expression })
  | (Node<'parentheses'> & { readonly inner: Expression })
  /** `- + ! ~ * & ++ --` */
  | (Node<'unary'> & { readonly operator: string; readonly operand: Expression; readonly isPostfix: boolean })
  /** Includes `&&`, `||` and the comma. */
  | (Node<'binary'> & { readonly operator: string; readonly left: Expression; readonly right: Expression })
  /** `=`, `+=` and the rest. */
  | (Node<'assignment'> & { readonly operator: string; readonly target: Expression; readonly value: Expression })
  | (Node<'conditional'> & { readonly test: Expression; readonly ifTrue: Expression; readonly ifFalse: Expression })
  /** C-style and named casts. */
  | (Node<'cast'> & { readonly type: Type; readonly operand: Expression })
  | (Node<'sizeof'> & { readonly operand: Type | Expression })
  | (Node<'new'> & { readonly type: Type; readonly arguments?: ArgumentList; readonly length?: Expression })
  | (Node<'delete'> & { readonly operand: Expression })
  /** Anything else, with whatever expressions could be read inside it. */
  | (Node<'opaque'> & { readonly parts: readonly Expression[] });

export interface Block extends Node<'block'> {
  readonly statements: readonly Statement[];
}

export interface SwitchCase {
  /** Absent for `default`. */
  readonly label?: Expression;
  readonly statements: readonly Statement[];
}

/** A declaration in a condition arrives as `setup`, with the declared name as the test. */
export type Statement =
  | Block
  | (Node<'evaluate'> & { readonly expression: Expression })
  | (Node<'declare'> & { readonly declarations: readonly Declaration[] })
  | (Node<'if'> & {
      readonly setup?: Statement;
      readonly test: Expression;
      readonly ifTrue: Statement;
      readonly ifFalse?: Statement;
      readonly isConstexpr: boolean;
    })
  | (Node<'loop'> & {
      readonly setup?: Statement;
      readonly test?: Expression;
      readonly step?: Expression;
      readonly body: Statement;
      readonly testsAfterBody: boolean;
    })
  | (Node<'forEach'> & { readonly variable: Variable; readonly range: Expression; readonly body: Statement })
  | (Node<'switch'> & { readonly value: Expression; readonly cases: readonly SwitchCase[] })
  | (Node<'try'> & { readonly body: Block; readonly handlers: readonly Block[] })
  | (Node<'return'> & { readonly value?: Expression })
  /** Stands before the statement that it labels. */
  | (Node<'label'> & { readonly label: string })
  | (Node<'goto'> & { readonly label: string })
  | Node<'break'>
  | Node<'continue'>
  | Node<'throw'>
  /** Inline assembly and code that did not parse: it may have done anything to the names that it mentions. */
  | (Node<'unreadable'> & { readonly mentions: readonly string[] });

export type Specifier =
  | 'static'
  | 'extern'
  | 'inline'
  /** The variable itself is const, not just what it points to; or the method is. */
  | 'const'
  | 'constexpr'
  | 'virtual'
  | 'friend'
  /** An explicit instantiation: `template void f<int>(int);`. */
  | 'instantiation'
  | 'deleted'
  | 'defaulted'
  | '__global__'
  | '__device__'
  | '__host__'
  | '__constant__'
  | '__shared__'
  | '__managed__';

export interface TemplateParameter {
  readonly id: string;
  /** Absent for `typename T`. */
  readonly type?: Type;
  readonly fallback?: Type | Expression;
  readonly isPack: boolean;
}

/** Its span covers the template header, the specifiers and the closing `;` or `}`. */
interface Named<Kind extends string> extends Node<Kind> {
  /** A specialisation's arguments are on the name. `id` is empty where the source gives no name. */
  readonly name: Name;
  /** The file that it stands in. */
  readonly file: string;
  /** Enclosing namespaces, outermost first; an anonymous one is ''. */
  readonly namespaces: readonly string[];
  /** The record in whose body it stands. */
  readonly parent?: RecordDeclaration;
  /** Empty for `template <>`. All the headers of an out-of-line member are joined. */
  readonly templateParameters?: readonly TemplateParameter[];
  /** Whether a `requires` clause or a concept limits its template arguments. */
  readonly isConstrained?: boolean;
  readonly specifiers: ReadonlySet<Specifier>;
}

/** A variable, a field or a parameter. `float a, b;` gives two, which share a span. */
export interface Variable extends Named<'variable'> {
  readonly type: Type;
  /** The names of `auto [a, b]`, whose own name is empty. */
  readonly parts?: readonly string[];
  /** After `=`, or in braces; for a parameter, its default. */
  readonly value?: Expression;
  /** `T x(a, b)`, also where the grammar took that for a function inside a function body. */
  readonly constructorArguments?: ArgumentList;
  /** From the name, with its `*` and `&`, to the end of the initial value. */
  readonly declarator: Span;
}

export interface FunctionDeclaration extends Named<'function'> {
  /** Absent for constructors and destructors; the target type for a conversion function. */
  readonly returns?: Type;
  /** Empty for `(void)`. */
  readonly parameters: readonly Variable[];
  /** Includes the brackets. */
  readonly parameterList: Span;
  readonly memberInitializers: readonly { readonly name: Name; readonly arguments: ArgumentList }[];
  readonly hasBody: boolean;
  /** Parsed on first use. */
  readonly body: Block | undefined;
  /** Every identifier in it after macro expansion, known without parsing the body. */
  readonly mentions: ReadonlySet<string>;
}

export interface RecordDeclaration extends Named<'record'> {
  readonly isUnion: boolean;
  readonly bases: readonly Type[];
  /** Absent for a forward declaration. */
  readonly members?: readonly Declaration[];
}

/** `typedef` and `using T = ...`. */
export interface Alias extends Named<'alias'> {
  readonly type: Type;
}

export interface Enumeration extends Named<'enum'> {
  readonly enumerators: readonly { readonly id: string; readonly value?: Expression }[];
}

export type Declaration = Variable | FunctionDeclaration | RecordDeclaration | Alias | Enumeration;

/** A token or a comment as it stands in the file, before macro expansion. */
export interface Written {
  readonly text: string;
  readonly at: Location;
}

export interface MacroDefinition {
  readonly name: Written;
  /** From the `#` to the end of the last token. */
  readonly at: Location;
  /** Absent for an object-like macro. `...` is `__VA_ARGS__`. */
  readonly parameters?: readonly string[];
  readonly body: readonly Written[];
}

export interface IncludeDirective {
  /** Without its quotes or angle brackets. */
  readonly header: string;
  readonly isAngled: boolean;
  /** From the `#` to the closing quote or bracket. */
  readonly at: Location;
  /** The project file that it names. */
  readonly resolved: string | undefined;
}

/** The text between one `#if`, `#elif` or `#else` line and the next of its group. */
export interface ConditionalArm {
  readonly at: Location;
  /** The lines that open the earlier arms of its group, and last its own: `{ directive: 'ifdef', text: 'A' }`. */
  readonly conditions: readonly { readonly directive: string; readonly text: string }[];
  /** Whether this reading of the file takes it. */
  readonly isActive: boolean;
  /** Whether it is the usual `#ifndef X`, `#define X` around a whole header. */
  readonly isIncludeGuard: boolean;
}

/** Any `#` line, from the `#` to the end of its last token. */
export interface DirectiveLine {
  readonly keyword: string;
  readonly at: Location;
  /** Whether this reading runs it. For the line that opens an arm, whether it takes that arm. */
  readonly isActive: boolean;
}

/** `using namespace a::b;`, `using a::b;` or `namespace alias = a::b;`. */
export interface Using {
  readonly kind: 'namespace' | 'name' | 'alias';
  readonly span: Span;
  readonly namespaces: readonly string[];
  readonly target: readonly string[];
  readonly alias?: string;
}

/** Code that was left unread because it is past a limit. */
export interface Refusal {
  readonly at: Location;
  readonly message: string;
}

/** One reading of a file: one choice of `#if` arms, with macros expanded. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
  directives(): readonly DirectiveLine[];
  /** Those at namespace scope. */
  usings(): readonly Using[];
  /** Those inside functions and records. */
  localUsings(): readonly Using[];
  /** The `#define`s of every arm. */
  macros(): readonly MacroDefinition[];
  /** The `#include`s of every arm. */
  includeDirectives(): readonly IncludeDirective[];
  /** In order of their start, so an outer arm comes before those inside it. */
  arms(): readonly ConditionalArm[];
  /** The comments of every arm, with their delimiters. */
  comments(): readonly Written[];
  /**
   * The tokens written between two offsets, whatever arm or directive they are in. `start` must not cut a token.
   * Most of a huge table is left out.
   */
  tokens(start?: number, end?: number): readonly Written[];
  /** The outermost macro calls that this reading expands, arguments included. */
  macroCalls(): readonly Location[];
  /** What has been left unread so far. */
  refusals(): readonly Refusal[];
  /** Where the grammar could not follow. This parses everything. */
  syntaxErrors(): readonly Location[];
  /** Declarations at namespace scope, in order. This parses them all, so prefer the lookups. */
  declarations(): readonly Declaration[];
  /** Those at namespace scope whose `name.id`, or one of whose enumerators, is `id`. Out-of-line members count. */
  declaring(id: string): readonly Declaration[];
  /** Those at namespace scope whose expanded text has the word, and any that are declared along with them. */
  declarationsMentioning(word: string): readonly Declaration[];
  /** Functions with a body, methods included, whose expanded text has one of `ids`. */
  functionsMentioning(ids: ReadonlySet<string>): readonly FunctionDeclaration[];
}

/** What a compiler is told about a file. */
export interface Flags {
  /** Absolute, in the order searched. */
  readonly includePaths: readonly string[];
  /** `NAME` or `NAME=value`, as after `-D`. */
  readonly defines: readonly string[];
  /** Absolute: the headers of `-include`. */
  readonly forcedIncludes?: readonly string[];
  readonly fastMath?: boolean;
}

/** The files of a project, as analysis sees them. An edit replaces a file's `SourceFile`. */
export interface Sources {
  /** Changes whenever any file does. */
  readonly version: number;
  paths(): readonly string[];
  flagsOf(path: string): Flags;
  /** The file as a current nvcc reads it, device and host code at once. */
  source(path: string): SourceFile | undefined;
  /**
   * `source(path)`, then other readings that together take every `#if` arm of the file, and every arm elsewhere that
   * defines a macro it uses; also one for each `#include` of it that sets its macros another way. A declaration that reads the same in several of them is the same object.
   */
  readings(path: string): readonly SourceFile[];
  /** Files that may hold one of `ids` after macro expansion; a superset, found without preprocessing the rest. */
  pathsMentioning(ids: ReadonlySet<string>): readonly string[];
  /** Whether one file is among `pathsMentioning([id])`; cheap. */
  mayMention(path: string, id: string): boolean;
  /** The project files that it includes directly, in any arm. */
  includes(path: string): readonly string[];
  /** The project files that include it directly, in any arm. */
  includers(path: string): readonly string[];
}
