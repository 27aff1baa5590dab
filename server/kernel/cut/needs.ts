// Which declarations a kernel needs. It goes by name, so it takes every overload: the compiler does the choosing.
import { ownerOf } from '../../flow/names';
import { builtInType } from '../../flow/types';
import type { Declaration, FunctionDeclaration, RecordDeclaration, Type, Variable } from '../../syntax/ir';
import {
  isCompileTimeConstant,
  isEmptyConstructor,
  isReference,
  livesOnDevice,
  runsOnDevice,
  standInWords,
} from './host-only';
import type { Unit } from './unit';

const operatorNames = '+ - * / % ^ & | ~ ! < > == != <= >= << >> && || ++ -- += -= *= /= %= ^= &= |= <<= >>= = () [] ->'
  .split(' ')
  .map((symbol) => `operator${symbol}`);

/** What a range-based `for` calls. */
const implicitCalls = ['begin', 'end'];

/** The types of `threadIdx` and `blockDim`, which code uses without naming. */
const implicitTypes = ['uint3', 'dim3'];

export function identifiersIn(text: string): string[] {
  return text.match(/\b[A-Za-z_]\w*/g) ?? [];
}

function innermost(type: Type): Type {
  if (type.kind === 'pointerType' || type.kind === 'referenceType') return innermost(type.to);
  return type.kind === 'arrayType' ? innermost(type.of) : type;
}

/** The record that a declaration defines, also in `typedef struct { ... } T`. */
export function recordIn(declaration: Declaration): RecordDeclaration | undefined {
  if (declaration.kind === 'record') return declaration;
  const type =
    declaration.kind === 'alias' || declaration.kind === 'variable' ? innermost(declaration.type) : undefined;
  return type?.kind === 'recordType' ? type.record : undefined;
}

export function isKernel(declaration: Declaration): declaration is FunctionDeclaration {
  return declaration.kind === 'function' && declaration.specifiers.has('__global__');
}

export class Needs {
  /** Members of records are among them. */
  readonly declarations = new Set<Declaration>();
  /** Every name in the needed code, after macro expansion. */
  readonly ids = new Set<string>();
  /** Fields of host types, with the 8-byte words that take their place. */
  readonly standIns = new Map<Variable, number>();
  private readonly unread: string[] = [...operatorNames];
  private readonly waiting = new Set<Declaration>();
  private readonly vectorTypes = new Set(implicitTypes);
  private readonly records = new Set<string>();

  /** `alsoNamed` are names from outside the kernel's text, such as those of its template arguments. */
  constructor(
    readonly unit: Unit,
    kernel: FunctionDeclaration,
    alsoNamed: Iterable<string> = [],
  ) {
    this.take(kernel);
    if (kernel.templateParameters) {
      for (const other of unit.declaring(kernel.name.id)) {
        const isSameTemplate = other.name.templateArguments || kernel.name.templateArguments || !isDefinition(other);
        if (isKernel(other) && other.templateParameters && !other.specifiers.has('instantiation') && isSameTemplate)
          this.take(other);
      }
    }
    this.mention(alsoNamed);
    do this.close();
    while (this.link());
  }

  /** For each variable that is only ever `extern` in the needed code, its first declaration. */
  undefinedVariables(): Variable[] {
    const variables = [...this.declarations]
      .filter((declaration) => declaration.kind === 'variable')
      .filter(({ parent, specifiers }) => !parent && !specifiers.has('__shared__'));
    return [...Map.groupBy(variables, ({ namespaces, name }) => [...namespaces, name.id].join()).values()]
      .filter((alike) => alike.every(({ specifiers, value }) => specifiers.has('extern') && !value))
      .map((alike) => alike[0]!);
  }

  private close(): void {
    for (let taken = -1; taken < this.declarations.size;) {
      taken = this.declarations.size;
      for (const id of this.unread.splice(0)) {
        for (const declaration of this.unit.declaring(id)) {
          if (!this.declarations.has(declaration) && this.suitsDevice(declaration)) this.waiting.add(declaration);
        }
      }
      for (const declaration of this.waiting) if (this.isWanted(declaration)) this.take(declaration);
    }
  }

  /** The file that gives an `extern` variable its initial value or its length, if one does. */
  private homeOf({ name, type }: Variable): string | undefined {
    const { names, files } = this.unit;
    const needsLength = type.kind === 'arrayType' && !type.length;
    const completes = (other: Declaration): boolean =>
      other.kind === 'variable' &&
      livesOnDevice(other) &&
      !other.specifiers.has('static') &&
      !files.has(other.file) &&
      (other.value !== undefined || (needsLength && !other.specifiers.has('extern')));
    const paths = names.sources.pathsMentioning(new Set([name.id]));
    return paths
      .values()
      .flatMap((path) => names.visible(path, name.id))
      .find(completes)?.file;
  }

  /** Adds the files that define what the needed code only declares, and says whether there are any. */
  private link(): boolean {
    const { unit } = this;
    const functions = [...this.declarations].filter((declaration) => declaration.kind === 'function');
    const defined = new Set(functions.filter(isDefinition).map(({ name }) => name.id));
    const paths = functions
      .filter(({ name }) => !defined.has(name.id))
      .flatMap((prototype) => unit.names.linked(unit.mainPath, prototype.name.id, ownerOf(prototype), unit.mainPath))
      .filter((definition) => runsOnDevice(definition) && !unit.files.has(definition.file))
      .map((definition) => definition.file)
      .concat(this.undefinedVariables().flatMap((variable) => this.homeOf(variable) ?? []));
    for (const path of paths) unit.addRoot(path);
    if (paths.length > 0) this.unread.push(...this.ids, ...operatorNames);
    return paths.length > 0;
  }

  private suitsDevice(declaration: Declaration): boolean {
    if (declaration.specifiers.has('instantiation')) return false;
    if (declaration.kind === 'function') return runsOnDevice(declaration);
    if (declaration.kind !== 'variable') return true;
    return (
      livesOnDevice(declaration) ||
      declaration.specifiers.has('__shared__') ||
      isReference(declaration, this.unit) ||
      isCompileTimeConstant(declaration, this.unit)
    );
  }

  private isWanted(declaration: Declaration): boolean {
    const { id } = declaration.name;
    if (declaration.parent) {
      const names = declaration.kind === 'enum' ? declaration.enumerators : [];
      return implicitCalls.includes(id) || [declaration.name, ...names].some((name) => this.ids.has(name.id));
    }
    const owner = ownerOf(declaration);
    if (owner !== undefined && this.isRecord(owner)) {
      return this.records.has(owner) && !(declaration.kind === 'variable' && isReference(declaration, this.unit));
    }
    if (declaration.kind !== 'function') return true;
    if (!id.startsWith('operator') && this.unit.declaring(id).length === 1) return true;
    // Leaving out overloads for types that the kernel never meets spares the compiler most of a vector library.
    return declaration.parameters.every((parameter) => {
      const type = innermost(parameter.type);
      if (type.kind !== 'namedType') return true;
      if (builtInType(type.name.id)?.kind === 'vector') return this.vectorTypes.has(type.name.id);
      if (!id.startsWith('operator')) return true;
      const isTemplateParameter = declaration.templateParameters?.some((other) => other.id === type.name.id);
      return isTemplateParameter || !this.isRecord(type.name.id) || this.ids.has(type.name.id);
    });
  }

  private isRecord(id: string): boolean {
    return this.unit.declaring(id).some(recordIn);
  }

  private take(declaration: Declaration): void {
    this.waiting.delete(declaration);
    if (this.declarations.has(declaration)) return;
    this.declarations.add(declaration);
    const record = recordIn(declaration);
    if (declaration.kind === 'function') this.mention(declaration.mentions);
    else if (!record?.members) this.mention(identifiersIn(declaration.span.text()));
    else {
      const text = declaration.span.text();
      this.mention(identifiersIn(`${text.slice(0, text.indexOf('{'))} ${text.slice(text.lastIndexOf('}'))}`));
      this.takeMembers(record, record.members);
    }
  }

  private takeMembers(record: RecordDeclaration, members: readonly Declaration[]): void {
    this.declarations.add(record);
    this.records.add(record.name.id);
    this.unread.push(`~${record.name.id}`);
    for (const member of members) {
      if (member.kind === 'function') {
        const isImplicit = /^(~|operator\b)/.test(member.name.id) || member.name.id === record.name.id;
        const isSpecial = member.specifiers.has('defaulted') || isEmptyConstructor(member, record);
        if (isSpecial || (runsOnDevice(member) && (isImplicit || member.specifiers.has('virtual')))) this.take(member);
        else if (runsOnDevice(member)) this.waiting.add(member);
      } else if (member.kind === 'variable' && !member.specifiers.has('static')) {
        const words = standInWords(member, this.unit);
        if (words === undefined) this.take(member);
        else this.standIns.set(member, words);
      } else if (member.kind === 'record' && member.name.id === '') this.take(member);
      else if (member.kind !== 'variable' || this.suitsDevice(member)) this.waiting.add(member);
    }
  }

  private mention(ids: Iterable<string>): void {
    for (const id of ids) {
      if (this.ids.has(id)) continue;
      this.ids.add(id);
      this.unread.push(id);
      // `make_float3` and `__half22float2` yield a vector too.
      const vector = /(u?(char|short|int|longlong|long)|float|double|half)[1-4]/.exec(id.replace(/^__half22/, ''));
      if (vector) this.vectorTypes.add(vector[0]).add(`__${vector[0]}`);
      // So does a fetch from a reference, which names only its texel.
      if (id === 'cudaReadModeNormalizedFloat' || id === 'tex2Dgather') this.vectorTypes.add('float2').add('float4');
    }
  }
}

function isDefinition(declaration: Declaration): boolean {
  return declaration.kind === 'function' && (declaration.hasBody || declaration.specifiers.has('defaulted'));
}
