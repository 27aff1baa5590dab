import type { Declaration, Expression, Name, Statement, Type } from './ir';

export type IrNode = Declaration | Statement | Expression | Type;

/**
 * Visits `root` and all below it in source order, parents first. `ancestors` runs from `root` to the parent and is
 * only valid during the call. Returning `false` skips a node's children.
 */
export function walk(root: IrNode, visit: (node: IrNode, ancestors: readonly IrNode[]) => boolean | void): void {
  const ancestors: IrNode[] = [];
  const enter = (node: IrNode | undefined): void => {
    if (!node || visit(node, ancestors) === false) return;
    const children = childrenOf(node);
    if (children.length === 0) return;
    ancestors.push(node);
    children.forEach(enter);
    ancestors.pop();
  };
  enter(root);
}

const none: readonly IrNode[] = [];

function templateArgumentsOf(name: Name): readonly IrNode[] {
  if (name.qualifiers.length === 0) return name.templateArguments ?? none;
  return [...name.qualifiers, name].flatMap((part) => part.templateArguments ?? []);
}

function childrenOf(node: IrNode): readonly (IrNode | undefined)[] {
  switch (node.kind) {
    case 'namedType':
    case 'name':
      return templateArgumentsOf(node.name);
    case 'pointerType':
    case 'referenceType':
      return [node.to];
    case 'arrayType':
      return [node.of, node.length];
    case 'recordType':
      return [node.record];
    case 'typeOf':
    case 'evaluate':
      return [node.expression];
    case 'call':
      return [node.callee, ...(node.launch?.values ?? []), ...node.arguments.values];
    case 'braces':
      return [node.type, ...node.items.map((item) => item.value)];
    case 'lambda':
      return [...node.captures.map((capture) => capture.value), ...node.parameters, node.body];
    case 'member':
      return [node.object, ...templateArgumentsOf(node.name)];
    case 'index':
      return [node.object, node.index];
    case 'parentheses':
      return [node.inner];
    case 'unary':
    case 'sizeof':
    case 'delete':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'assignment':
      return [node.target, node.value];
    case 'conditional':
      return [node.test, node.ifTrue, node.ifFalse];
    case 'cast':
      return [node.type, node.operand];
    case 'new':
      return [node.type, node.length, ...(node.arguments?.values ?? [])];
    case 'opaque':
      return node.parts;
    case 'block':
      return node.statements;
    case 'declare':
      return node.declarations;
    case 'if':
      return [node.setup, node.test, node.ifTrue, node.ifFalse];
    case 'loop':
      return node.testsAfterBody ? [node.body, node.test] : [node.setup, node.test, node.step, node.body];
    case 'forEach':
      return [node.variable, node.range, node.body];
    case 'switch':
      return [node.value, ...node.cases.flatMap((arm) => [arm.label, ...arm.statements])];
    case 'try':
      return [node.body, ...node.handlers];
    case 'return':
      return [node.value];
    case 'variable':
      return [node.type, ...templateArgumentsOf(node.name), node.value, ...(node.constructorArguments?.values ?? [])];
    case 'function':
      return [
        node.returns,
        ...templateArgumentsOf(node.name),
        ...node.parameters,
        ...node.memberInitializers.flatMap((initializer) => initializer.arguments.values),
        node.body,
      ];
    case 'record':
      return [...templateArgumentsOf(node.name), ...node.bases, ...(node.members ?? [])];
    case 'alias':
      return [node.type];
    case 'enum':
      return node.enumerators.map((enumerator) => enumerator.value);
    case 'unknownType':
    case 'number':
    case 'string':
    case 'label':
    case 'goto':
    case 'break':
    case 'continue':
    case 'throw':
    case 'unreadable':
      return none;
  }
}
