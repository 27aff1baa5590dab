// The types of a kernel's parameters and variables, for one instantiation.
import { contextIn, contextOf, type Field, fieldsOfType } from '../../flow/cpp/scopes';
import { completeBindings, type TemplateArgument } from '../../flow/cpp/templates';
import { namedType, recordType, resolveType } from '../../flow/cpp/type-resolution';
import { Lookups } from '../../flow/lookups';
import { type Context, Machine } from '../../flow/machine';
import { type Bindings, noBindings, type RecordType, type ResolvedType, unknownType } from '../../flow/types';
import type { Enumeration, FunctionDeclaration, RecordDeclaration, Type, Variable } from '../../syntax/ir';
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

  enumeration(type: Type): Enumeration | undefined {
    const declared = type.kind === 'namedType' ? this.unit.declaring(type.name.id) : [];
    return declared.find((declaration) => declaration.kind === 'enum');
  }

  inKernel(type: Type, bindings: Bindings = noBindings): ResolvedType {
    return resolveType(this.machine, type, { ...this.home, bindings });
  }

  ofVariable(variable: Variable): ResolvedType {
    return resolveType(this.machine, variable.type, contextOf(this.machine, variable));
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
