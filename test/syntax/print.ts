import type { Name, NamePart, SourceFile } from '../../server/syntax/ir';
import { walk, type IrNode } from '../../server/syntax/walk';
import { projectOf } from '../support/project';

export const main = '/project/main.cu';

export function sourceOf(fixture: string, file = main) {
  return projectOf(fixture).source(file)!;
}

export function nodesOf(source: SourceFile) {
  const nodes: IrNode[] = [];
  for (const declaration of source.declarations()) walk(declaration, (node) => void nodes.push(node));
  return nodes;
}

const list = (nodes: readonly (IrNode | undefined)[] = []) => nodes.map(print).join(', ');
const printPart = ({ id, templateArguments }: NamePart) =>
  templateArguments ? `${id}<${list(templateArguments)}>` : id;
const printName = (name: Name) => [...name.qualifiers, name].map(printPart).join('::');

/** A node in a short form that shows its structure. */
export function print(node: IrNode | undefined): string {
  if (!node) return '_';
  const head = 'specifiers' in node ? [...[...node.specifiers].sort(), node.kind, printName(node.name)].join(' ') : '';
  switch (node.kind) {
    case 'namedType':
      return (node.isConst ? 'const ' : '') + printName(node.name);
    case 'name':
      return printName(node.name);
    case 'pointerType':
      return `${print(node.to)}*`;
    case 'referenceType':
      return print(node.to) + (node.isRvalue ? '&&' : '&');
    case 'arrayType':
      return `${print(node.of)}[${print(node.length)}]`;
    case 'recordType':
      return print(node.record);
    case 'number':
      return node.type === 'int' ? `${node.value}` : `${node.value}:${node.type}`;
    case 'string':
      return JSON.stringify(node.value);
    case 'call':
      return `${print(node.callee)}${node.launch ? `<<<${list(node.launch.values)}>>>` : ''}(${list(node.arguments.values)})`;
    case 'member':
      return print(node.object) + (node.isArrow ? '->' : '.') + printName(node.name);
    case 'index':
      return `${print(node.object)}[${print(node.index)}]`;
    case 'parentheses':
      return print(node.inner);
    case 'unary':
      return node.isPostfix ? print(node.operand) + node.operator : node.operator + print(node.operand);
    case 'binary':
      return `(${print(node.left)} ${node.operator} ${print(node.right)})`;
    case 'assignment':
      return `${print(node.target)} ${node.operator} ${print(node.value)}`;
    case 'braces':
      return `{${node.items.map(({ designator, value }) => (designator ? `.${designator}=` : '') + print(value)).join(', ')}}`;
    case 'evaluate':
      return print(node.expression);
    case 'declare':
      return list(node.declarations);
    case 'block':
      return `{ ${node.statements.map(print).join('; ')} }`;
    case 'variable': {
      const values = node.constructorArguments ? `(${list(node.constructorArguments.values)})` : '';
      return `${head}: ${print(node.type)}${values}${node.value ? ` = ${print(node.value)}` : ''}`;
    }
    case 'function':
      return `${head}(${node.parameters.map((each) => print(each.type)).join(', ')}): ${print(node.returns)}`;
    case 'record':
      return `${head}(${list(node.bases)})${node.members ? ` { ${node.members.map(print).join('; ')} }` : ''}`;
    case 'alias':
      return `${head} = ${print(node.type)}`;
    case 'enum':
      return `${head} ${node.enumerators.map(({ id }) => id).join()}`;
    default: {
      const children: IrNode[] = [];
      walk(node, (child) => child === node || !children.push(child));
      return children.length > 0 ? `${node.kind}(${list(children)})` : node.kind;
    }
  }
}
