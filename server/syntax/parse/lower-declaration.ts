import type {
  Declaration,
  Expression,
  Name,
  RecordDeclaration,
  Specifier,
  TemplateParameter,
  Type,
  Variable,
} from '../ir';
import type { Range } from '../location';
import { lowerArguments, lowerExpression } from './lower-expression';
import { constructorArgumentsIn, lowerFunction } from './lower-function';
import { lowerEnumeration, lowerRecord } from './lower-record';
import { isConstrained, lowerTemplateParameters } from './lower-template';
import { applyDeclarator, lowerBaseType, lowerName, lowerTypeDescriptor } from './lower-type';
import { plainName, spanOf, textOf, withLeadIn, type Lowering } from './lowering';
import { specifierSet, writtenSpecifiers } from './specifiers';
import { field, type SyntaxNode } from './tree';

/** What wraps a declaration: template headers and `friend`. */
export interface Wrapping {
  readonly range: Range;
  readonly templateParameters?: readonly TemplateParameter[];
  readonly isConstrained?: boolean;
  readonly isFriend?: boolean;
}

type Common = Pick<
  Declaration,
  'span' | 'name' | 'file' | 'namespaces' | 'parent' | 'templateParameters' | 'isConstrained' | 'specifiers'
>;

const declarationNodes = new Set(
  `declaration field_declaration function_definition type_definition alias_declaration template_declaration
   friend_declaration struct_specifier class_specifier union_specifier enum_specifier using_declaration
   static_assert_declaration namespace_alias_definition concept_definition`.split(/\s+/),
);

export function isDeclaration(node: SyntaxNode): boolean {
  return declarationNodes.has(node.type);
}

export function lowerDeclaration(context: Lowering, node: SyntaxNode, outer?: Wrapping): Declaration[] {
  const wrapping = outer ?? { range: withSemicolon(context, withLeadIn(context, node)) };
  switch (node.type) {
    case 'template_declaration': {
      const { parameters, typeNames } = lowerTemplateParameters(context, field(node, 'parameters'));
      const inner = node.children.findLast(isDeclaration);
      if (!inner) return [];
      return lowerDeclaration({ ...context, typeNames }, inner, {
        ...wrapping,
        templateParameters: [...(wrapping.templateParameters ?? []), ...parameters],
        isConstrained: wrapping.isConstrained || isConstrained(context, node),
      });
    }
    case 'friend_declaration': {
      const inner = node.children.find(isDeclaration);
      return inner ? lowerDeclaration(context, inner, { ...wrapping, isFriend: true }) : [];
    }
    case 'alias_declaration': {
      const type = lowerTypeDescriptor(context, field(node, 'type') ?? node);
      return [{ kind: 'alias', ...commonParts(context, node, field(node, 'name'), wrapping), type }];
    }
    case 'concept_definition':
      return [lowerConcept(context, node, wrapping)];
    case 'struct_specifier':
    case 'class_specifier':
    case 'union_specifier':
      return [lowerRecord(context, node, wrapping)];
    case 'enum_specifier':
      return [lowerEnumeration(context, node, wrapping)];
    case 'declaration':
    case 'field_declaration':
    case 'function_definition':
    case 'type_definition':
      return lowerDeclarators(context, node, wrapping);
    case 'ERROR':
      return node.children.flatMap((child) => lowerDeclaration(context, child));
    default:
      return [];
  }
}

/** The grammar leaves the `;` after a record or an enumeration out of its node. */
function withSemicolon({ origin }: Lowering, range: Range): Range {
  const semicolon = /\s*;/y;
  semicolon.lastIndex = range.end;
  return origin.text[range.end - 1] !== ';' && semicolon.test(origin.text)
    ? { ...range, end: semicolon.lastIndex }
    : range;
}

/** To analysis, a concept is a constant whose value is not known. */
function lowerConcept(context: Lowering, node: SyntaxNode, wrapping: Wrapping): Variable {
  const common = commonParts(context, node, field(node, 'name'), wrapping, ['constexpr']);
  const { span } = common.name;
  const value: Expression = { kind: 'opaque', span: spanOf(context, node.children.at(-1) ?? node), parts: [] };
  return { kind: 'variable', ...common, type: { kind: 'unknownType', span }, value, declarator: span };
}

function lowerDeclarators(context: Lowering, node: SyntaxNode, wrapping: Wrapping): Declaration[] {
  const typeNode = field(node, 'type');
  const declarators = node.children.filter((child) => child.field === 'declarator');
  const definesType = typeNode && isDeclaration(typeNode) && (field(typeNode, 'body') ?? declarators.length === 0);
  const [defined] = definesType
    ? lowerDeclaration(context, typeNode, declarators.length > 0 ? undefined : wrapping)
    : [];
  const isInPlace = defined?.kind === 'record' && defined.name.id === '' && declarators.length > 0;
  const base: Type = isInPlace ? recordType(defined) : lowerBaseType(context, node);
  const declared = declarators.flatMap((declarator) =>
    node.type === 'type_definition'
      ? lowerTypedef(context, node, declarator, base, wrapping)
      : (lowerFunction(context, node, declarator, base, wrapping) ??
        lowerVariable(context, node, declarator, base, wrapping)),
  );
  return defined && !isInPlace ? [defined, ...declared] : declared;
}

function recordType(record: RecordDeclaration): Type {
  return { kind: 'recordType', span: record.span, record };
}

function lowerTypedef(
  context: Lowering,
  node: SyntaxNode,
  declarator: SyntaxNode,
  base: Type,
  wrapping: Wrapping,
): Declaration[] {
  const { name, type, signature } = applyDeclarator(context, node, base, declarator);
  const common = commonParts(context, node, name, wrapping);
  const namesItself = type.kind === 'namedType' && type.name.id === common.name.id && type.name.qualifiers.length === 0;
  if (namesItself && !type.name.templateArguments) return [];
  return [{ kind: 'alias', ...common, type: signature ? { kind: 'unknownType', span: type.span } : type }];
}

export function lowerVariable(
  context: Lowering,
  node: SyntaxNode,
  declarator: SyntaxNode | undefined,
  base = lowerBaseType(context, node),
  wrapping: Wrapping = { range: withLeadIn(context, node) },
): Variable {
  const { name, type, signature, isConst, bindings } = applyDeclarator(context, node, base, declarator);
  const common = commonParts(context, node, name, wrapping, isConst ? ['const'] : []);
  const initial = initialValueOf(node, declarator);
  const isCall = initial?.type === 'argument_list';
  const end = (initial ?? declarator ?? node).end;
  const constructorArguments = isCall
    ? lowerArguments(context, initial)
    : signature && constructorArgumentsIn(context, node, signature);
  // Spelled out, since V8 makes a spread object several times slower and larger.
  return {
    kind: 'variable',
    span: common.span,
    name: common.name,
    file: common.file,
    namespaces: common.namespaces,
    parent: common.parent,
    templateParameters: common.templateParameters,
    isConstrained: common.isConstrained,
    specifiers: common.specifiers,
    parts: bindings?.children.map((part) => textOf(context, part)),
    type: signature && !constructorArguments ? { kind: 'unknownType', span: type.span } : type,
    value: initial && !isCall ? lowerExpression(context, initial) : undefined,
    constructorArguments,
    declarator: spanOf(context, { start: declarator?.start ?? end, end }),
  };
}

function initialValueOf(node: SyntaxNode, declarator: SyntaxNode | undefined): SyntaxNode | undefined {
  if (declarator?.type === 'init_declarator') return field(declarator, 'value');
  const next = declarator ? node.children[node.children.indexOf(declarator) + 1] : node.children.at(-1);
  return next?.field === 'default_value' || next?.field === 'value' ? next : undefined;
}

export function commonParts(
  context: Lowering,
  node: SyntaxNode,
  nameNode: SyntaxNode | undefined,
  wrapping: Wrapping,
  more: readonly Specifier[] = [],
): Common {
  const { file, namespaces } = context.origin;
  const name: Name = nameNode
    ? lowerName(context, nameNode)
    : plainName('', spanOf(context, { start: node.end, end: node.end }));
  const written = writtenSpecifiers(context, node, nameNode?.start ?? node.start);
  const specifiers = specifierSet(written.concat(more, wrapping.isFriend ? 'friend' : []));
  const { templateParameters, range } = wrapping;
  return {
    span: spanOf(context, range),
    name,
    file,
    namespaces,
    parent: context.parent,
    templateParameters,
    isConstrained: wrapping.isConstrained,
    specifiers,
  };
}
