import type { Capture, Lambda } from '../ir';
import { lowerExpression } from './lower-expression';
import { lowerParameters } from './lower-function';
import { lowerBlock } from './lower-statement';
import { lowerTemplateParameters } from './lower-template';
import { spanOf, textOf, type Lowering } from './lowering';
import { field, type SyntaxNode } from './tree';

export function lowerLambda(context: Lowering, node: SyntaxNode): Lambda {
  const list = field(node, 'template_parameters');
  const { parameters: templateParameters, typeNames } = lowerTemplateParameters(context, list);
  const inside = { ...context, typeNames, isInFunction: true };
  const captured = field(node, 'captures')?.children ?? [];
  return {
    kind: 'lambda',
    span: spanOf(context, node),
    captures: captured.flatMap((each) => (each.type === 'lambda_default_capture' ? [] : lowerCapture(context, each))),
    copiesByDefault: captured.some((each) => textOf(context, each) === '='),
    templateParameters: list && templateParameters,
    parameters: lowerParameters(inside, field(field(node, 'declarator'), 'parameters')),
    body: lowerBlock(inside, field(node, 'body') ?? node),
  };
}

function lowerCapture(context: Lowering, node: SyntaxNode): Capture {
  const [name = node, value] = [field(node, 'left'), field(node, 'right')];
  const before = textOf(context, { start: Math.max(name.start - 16, 0), end: name.start }).trimEnd();
  const id = textOf(context, name);
  const isReference = id === 'this' ? !before.endsWith('*') : before.endsWith('&');
  return { id, value: value && lowerExpression(context, value), isReference };
}
