import { wellKnownType } from '../dialect';
import type { TemplateParameter } from '../ir';
import { applyDeclarator, lowerBaseType, lowerTypeDescriptor, lowerTypeOrValue } from './lower-type';
import { textOf, type Lowering } from './lowering';
import { childOfType, field, type SyntaxNode } from './tree';

/** The parameters of `template <...>`, and the names that are types under it. */
export function lowerTemplateParameters(
  context: Lowering,
  list: SyntaxNode | undefined,
): { parameters: TemplateParameter[]; typeNames: ReadonlySet<string> } {
  const parameters = list?.children.map((each) => lowerTemplateParameter(context, each)) ?? [];
  const types = parameters.flatMap(({ id, type }) => (type ? [] : [id]));
  return { parameters, typeNames: types.length > 0 ? new Set([...context.typeNames, ...types]) : context.typeNames };
}

/** Whether a `template` declaration has a `requires` clause, or a concept in the place of `typename`. */
export function isConstrained(context: Lowering, template: SyntaxNode): boolean {
  const declaration = template.children.at(-1)!;
  for (
    let node: SyntaxNode | undefined = declaration;
    node;
    node = field(node, 'declarator') ?? node.children.find(isDeclarator)
  )
    if (childOfType(node, 'requires_clause')) return true;
  const parameters = field(template, 'parameters')?.children ?? [];
  return (
    childOfType(template, 'requires_clause') !== undefined ||
    parameters.some((each) => namesConcept(context, each, declaration))
  );
}

function isDeclarator({ type }: SyntaxNode): boolean {
  return type.endsWith('_declarator');
}

/** `Concept T` looks like `Enum value`, but `T` then goes on to stand as a type. */
function namesConcept(context: Lowering, parameter: SyntaxNode, declaration: SyntaxNode): boolean {
  const [type, name] = [field(parameter, 'type'), field(parameter, 'declarator')];
  if (!type || name?.type !== 'identifier' || wellKnownType.test(textOf(context, type))) return false;
  const id = textOf(context, name);
  const usesAsType = (node: SyntaxNode): boolean =>
    node.type !== 'template_argument_list' &&
    ((node.field === 'type' && textOf(context, node) === id) || node.children.some(usesAsType));
  return usesAsType(declaration);
}

function lowerTemplateParameter(context: Lowering, node: SyntaxNode): TemplateParameter {
  const isPack = node.type.startsWith('variadic');
  if (node.type === 'template_template_parameter_declaration')
    return lowerTemplateParameter(context, node.children.at(-1)!);
  if (node.type.includes('type_parameter')) {
    const fallback = field(node, 'default_type');
    const name = childOfType(node, 'type_identifier');
    const id = name && name !== fallback ? textOf(context, name) : '';
    return { id, fallback: fallback && lowerTypeDescriptor(context, fallback), isPack };
  }
  const { name, type } = applyDeclarator(context, node, lowerBaseType(context, node), field(node, 'declarator'));
  const fallback = field(node, 'default_value');
  return {
    id: name ? textOf(context, name) : '',
    type,
    fallback: fallback && lowerTypeOrValue(context, fallback),
    isPack,
  };
}
