// A sampler field that changes after the bind applies at the next launch. A mirrored handle must be told of it.
import { legacyFunctions } from '../../model/reference-names';
import type { Call, Statement } from '../syntax/ir';
import type { IrNode } from '../syntax/walk';
import type { Code } from './code';
import type { Holder } from './holders';
import { inHeader } from './legacy-api';
import { bare, calleeOf, contains, is, type Place, upFrom } from './places';
import type { Draft } from './plan';
import { wrap } from './rewrite-names';
import { type SamplerChange, samplerChangesOf } from './sampler-changes';

const update = `${inHeader('update')}()`;

function statementsOf(node: IrNode | undefined, inner: IrNode): readonly Statement[] | undefined {
  if (node?.kind === 'switch')
    return node.cases.find(({ statements }) => statements.includes(inner as Statement))?.statements;
  return node?.kind === 'block' ? node.statements : undefined;
}

function launchesNothing(call: Call): boolean {
  return !call.launch && /^(cuda(?!Launch|GraphLaunch)|make_|f?printf$|exit$)/.test(calleeOf(call)?.id ?? '');
}

function mayLaunch(node: IrNode): boolean {
  return contains(node, (inner) => inner.kind === 'call' && !launchesNothing(inner));
}

/** Whether running the statement is sure to bind `target`, or to make one of its `changes`. */
function supersedes(statement: IrNode, target: string, changes: ReadonlySet<IrNode>): boolean {
  const isSure = (node: IrNode | undefined): boolean => !!node && supersedes(node, target, changes);
  if (changes.has(statement)) return true;
  switch (statement.kind) {
    case 'if':
      return isSure(statement.test) || (isSure(statement.ifTrue) && isSure(statement.ifFalse));
    case 'loop':
      return statement.testsAfterBody && isSure(statement.body);
    case 'block':
      return isSure(statement.statements.find((inner) => isSure(inner) || mayLaunch(inner) || mayJump(inner)));
    case 'evaluate':
      return isSure(statement.expression);
    case 'declare':
      return statement.declarations.some((declared) => declared.kind === 'variable' && isSure(declared.value));
    case 'return':
    case 'assignment':
      return isSure(statement.value);
    case 'parentheses':
      return isSure(statement.inner);
    case 'binary':
      return isSure(statement.left);
    case 'call': {
      const api = legacyFunctions.get(calleeOf(statement)?.id ?? '');
      const bound = api?.binds ? statement.arguments.values[api.argument] : undefined;
      return bound ? bare(bound).span.text() === target : statement.arguments.values.some(isSure);
    }
    default:
      return false;
  }
}

function mayJump(node: IrNode): boolean {
  return contains(node, ({ kind }) => ['return', 'break', 'continue', 'goto', 'throw'].includes(kind));
}

/** Whether a bind, or a later change, comes before anything that could launch. */
function isSuperseded(statement: Place, target: string, all: readonly SamplerChange[]): boolean {
  const changes = new Set(all.filter((change) => change.target === target).map(({ place }) => place.node));
  for (const { node, parent } of upFrom(statement)) {
    if (node.kind === 'function' || node.kind === 'lambda') return false;
    if ((node.kind === 'loop' || node.kind === 'forEach') && mayLaunch(node)) return false;
    const siblings = statementsOf(parent?.node, node) ?? [];
    for (const next of siblings.slice(siblings.indexOf(node as Statement) + 1)) {
      if (supersedes(next, target, changes)) return true;
      if (mayLaunch(next) || mayJump(next)) return false;
    }
  }
  return false;
}

/** The statement after which the change is complete, if nothing can launch before that. */
function statementOf({ place, outlives }: SamplerChange): Place | undefined {
  const statement = upFrom(place).find(
    ({ node, parent }) => node.kind === 'evaluate' || statementsOf(parent?.node, node),
  );
  if (outlives || !statement) return undefined;
  return is(statement, 'evaluate') || (!mayLaunch(statement.node) && !mayJump(statement.node)) ? statement : undefined;
}

/** Whether the statement is written out as one, and is not what a macro makes of its argument or its call. */
function standsAlone(code: Code, { node, parent }: Place): boolean {
  const at = node.span.editable();
  return !!at && !!statementsOf(parent?.node, node) && code.text(at.file).isPlain(at.start + 1);
}

/** The changes that may come between a bind and a launch. */
export function lateChangesOf(draft: Draft, holder: Holder): SamplerChange[] {
  const changes = samplerChangesOf(draft, holder);
  return changes.filter((change) => {
    const statement = statementOf(change);
    return !(statement && change.target && isSuperseded(statement, change.target, changes));
  });
}

export function updateMirror(draft: Draft, holder: Holder): void {
  for (const change of lateChangesOf(draft, holder)) {
    const statement = statementOf(change);
    if (statement && standsAlone(draft.code, statement))
      draft.writeAfter(holder, statement.node.span.shown(), `${update};`);
    else if (is(statement, 'evaluate')) wrap(draft, holder, statement.node.expression.span, '', `, ${update}`);
    else
      draft.plan.refuse(holder, {
        at: change.place.node.span.shown(),
        reason: 'it is unclear when this sampler field changes',
      });
  }
}
