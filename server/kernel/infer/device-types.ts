// The types of a kernel's parameters and variables, for one instantiation.
import { contextIn, contextOf, type Field, fieldsOfType } from '../../flow/cpp/scopes';
import { completeBindings, type TemplateArgument } from '../../flow/cpp/templates';
import { namedType, recordType, resolveType } from '../../flow/cpp/type-resolution';
import { Lookups } from '../../flow/lookups';
import { type Context, Machine } from '../../flow/machine';
import {
  type Bindings,
  builtInType,
  noBindings,
  pointerTo,
  type RecordType,
  type ResolvedType,
  unknownType,
} from '../../flow/types';
import type { Enumeration, FunctionDeclaration, RecordDeclaration, Type, Variable } from '../../syntax/ir';
import { recordIn } from '../cut/needs';
import type { Unit } from '../cut/unit';

export class DeviceTypes {
  private readonly machine: Machine;
  private readonly home: Context;

  constructor(
    private readonly kernel: FunctionDeclaration,
    private readonly unit: Unit,
  ) {
    this.machine = new Machine(new Lookups(unit.names, unit.mainPath), kernel, unit.mainPath);
    this.home = contextOf(this.machine, kernel);
  }

  /** `given` followed by the template's defaults. */
  bindings(given: readonly TemplateArgument[]): Bindings {
    const parameters = this.kernel.templateParameters?.slice(0, given.length) ?? [];
    const explicit = new Map(parameters.map(({ id }, index) => [id, given[index]!]));
    return completeBindings(this.machine, this.kernel, explicit, this.home);
  }

  /** The type that a user means by `float4` or `filters::Box`. */
  named(text: string): ResolvedType {
    const { span } = this.kernel.name;
    const parts = text.split('::').map((id) => ({ id: id.trim(), span }));
    return namedType(this.machine, { ...parts.at(-1)!, qualifiers: parts.slice(0, -1) }, this.home) ?? unknownType;
  }

  enumeration(type: Type, scope?: RecordDeclaration): Enumeration | undefined {
    if (type.kind !== 'namedType') return undefined;
    const { id, qualifiers } = type.name;
    const owners = [scope, ...this.unit.declaring(qualifiers.at(-1)?.id ?? '').map(recordIn)];
    const members = owners.flatMap((owner) => owner?.members ?? []).filter(({ name }) => name.id === id);
    const declared = [...members, ...this.unit.declaring(id)];
    return declared.find((declaration) => declaration.kind === 'enum');
  }

  inKernel(type: Type, bindings: Bindings = noBindings): ResolvedType {
    return resolveType(this.machine, type, { ...this.home, bindings });
  }

  ofVariable(variable: Variable): ResolvedType {
    return this.stored(variable, resolveType(this.machine, variable.type, contextOf(this.machine, variable)));
  }

  /** As it is passed: an array or a reference is an address. */
  ofParameter(parameter: Variable, bindings: Bindings): ResolvedType {
    const type = this.stored(parameter, this.inKernel(parameter.type, bindings));
    if (parameter.type.kind === 'referenceType') return pointerTo(type);
    return type.kind === 'array' && !type.container ? pointerTo(type.of) : type;
  }

  /** Analysis takes every enumeration for an `int`, but one may name its own width. */
  stored({ type, parent }: Variable, resolved: ResolvedType): ResolvedType {
    const base = /^[^{]*[^:]:\s*(?:std::)?([\w ]+?)\s*\{/.exec(this.enumeration(type, parent)?.span.text() ?? '')?.[1];
    return base ? (builtInType(base) ?? this.named(base)) : resolved;
  }

  fields(type: ResolvedType): ReadonlyMap<string, Field> {
    return fieldsOfType(this.machine, type);
  }

  /** A union or struct without a name, whose fields count as those of `outer`. */
  anonymous(member: RecordDeclaration, outer: RecordType): RecordType {
    return recordType(this.machine, member, outer.bindings, []);
  }

  bases(record: RecordType): ResolvedType[] {
    const context = { ...contextIn(this.machine, record), record: undefined };
    return record.declaration?.bases.map((base) => resolveType(this.machine, base, context)) ?? [];
  }
}
