// A call of `tex2D` or its kin.
import { type FetchFunction, isSurfaceAccess } from '../../../model/fetch-functions';
import type { Call, Expression, Name } from '../../syntax/ir';
import { type Picker, asPossible, optionsOf, variantsOf } from '../choices';
import { convert } from '../cpp/conversion';
import { spellingOf } from '../cpp/invocation';
import { templateArgumentsOf } from '../cpp/type-resolution';
import type { FetchFact, Incident, Sample, TextureFact } from '../facts';
import type { Machine } from '../machine';
import { load, write } from '../store';
import { type ResolvedType, builtInType, channelsOf, components, texelTypeOf, unknownType } from '../types';
import { type Argument, type NumberValue, type Slot, type Value, fieldsOf, numberOf, zero } from '../values';
import { isReference } from './declarations';
import { noticeUse } from './lifetime';
import { pointee } from './memory';
import { Reader } from './reader';
import { describeReference } from './references';

type Problem = (Incident & { kind: 'badHandle' })['problem'];

/** What a fetch through a reference returns, which its declaration decides. */
function referenceResult(reference: ResolvedType): ResolvedType {
  const [texel, , mode] = isReference(reference) ? reference.templateArguments : [];
  if (typeof texel !== 'object') return unknownType;
  return mode === 0 ? texel : (texelTypeOf('float', 4, channelsOf(texel)?.count ?? 0) ?? unknownType);
}

function textureOf(
  machine: Machine,
  pick: Picker,
  handle: Value,
  call: Call,
  report: (problem: Problem) => void,
  isSurface: boolean,
): TextureFact | undefined {
  const reader = new Reader(machine, pick, handle);
  const { value } = reader;
  if (value.kind === 'array' || (value.kind === 'pointer' && value.target.cell.memory)) report('notAHandle');
  const object = value.kind === 'texture' ? value.object : undefined;
  const texture = object
    ? pick.among(object.variants)
    : isReference(value.type)
      ? describeReference(machine, reader)
      : undefined;
  if (!texture) return undefined;
  noticeUse(machine, 'fetch', call.span, texture, object);
  if (!object) return texture;
  object.isFetched = true;
  const [madeOn, runsOn] = [object.device?.value, machine.device?.value];
  if (madeOn !== undefined && runsOn !== undefined && madeOn !== runsOn) report('otherDevice');
  if (texture.isSurface === isSurface) return texture;
  report('wrongKind');
  return undefined;
}

function slotOf(machine: Machine, handle: Value): Slot | undefined {
  for (const { value } of optionsOf(machine, handle)) {
    if (value.kind === 'unknown') return value.slot;
    const isUntouched =
      value.kind === 'fields' &&
      [...value.fields.values()].every(
        (field) => field.kind === 'fields' || (field.kind === 'number' && !field.origin),
      );
    if (isUntouched && value.base.kind === 'unknown') return value.base.slot;
  }
  return undefined;
}

function resultOf(machine: Machine, fetch: FetchFact): Value {
  const { type } = fetch;
  const isUnit = fetch.samples.every(
    ({ fact: { texture } }) =>
      texture?.sampler.read.value === 'normalized' && texture.format.value?.type.startsWith('u'),
  );
  const channel = (of: ResolvedType): Value => {
    if (of.kind !== 'scalar' || of.numeric !== 'float') return machine.unknown('texel', of);
    const amount = machine.symbol({
      name: 'texel',
      isInteger: false,
      isLocal: true,
      ...(isUnit && { min: 0, max: 1 }),
    });
    machine.fetched.set(amount.symbol!, fetch);
    return numberOf(amount, of);
  };
  return type.kind === 'vector'
    ? fieldsOf(
        type,
        components.slice(0, type.count).map((id) => [id, channel(type.element)]),
      )
    : channel(type);
}

export function evaluateFetch(
  machine: Machine,
  fetch: FetchFunction,
  name: Name,
  given: readonly Argument[],
  call: Call,
): Value | undefined {
  const [first] = given;
  const firstType = first?.operand.type;
  // `tex2D(&result, handle, ...)` and `surf2Dwrite(value, handle, ...)` have the handle second.
  const hasValueFirst =
    fetch.variant === 'surfaceWrite' || (firstType?.kind === 'pointer' && given.length > fetch.axes + 1);
  const [handleArgument, ...rest] = given.slice(Number(hasValueFirst));
  if (!first || !firstType || !handleArgument?.expression || rest.length < fetch.axes) return undefined;
  const handle = convert(
    machine,
    handleArgument,
    isReference(handleArgument.operand.type) ? unknownType : builtInType('cudaTextureObject_t')!,
  );
  const [written] = templateArgumentsOf(machine, name);
  const passed =
    fetch.variant === 'surfaceWrite'
      ? firstType
      : firstType.kind === 'pointer' && hasValueFirst
        ? firstType.to
        : referenceResult(handle.type);
  const problem = (kind: Problem): Incident => ({
    kind: 'badHandle',
    problem: kind,
    at: call.span,
    name: handleArgument.expression!.span.text(),
    launch: machine.launch?.call,
  });
  const report = (kind: Problem): void =>
    void (machine.logic.isGuess(machine.path) || machine.facts.incidents.push(problem(kind)));
  const operands = rest.slice(0, fetch.axes + 2);
  const samples = variantsOf(machine, (pick): Sample => ({
    texture: textureOf(machine, pick, handle, call, report, isSurfaceAccess(fetch)),
    operands: operands.map((operand) => Reader.of(machine, pick, operand).quantity),
  }));
  const typeNode = name.templateArguments?.[0];
  const fact: FetchFact = {
    call,
    fetch,
    handle: handleArgument.expression,
    operands: operands.flatMap(({ expression }) => expression ?? []),
    type: typeof written === 'object' ? written : passed,
    typeAt: typeNode && spellingOf(machine, typeNode.span),
    samples: asPossible(machine, samples),
    unknownHandleId: handle.kind === 'unknown' ? handle.id : undefined,
    launch: machine.launch,
    bindings: machine.frame.context.bindings,
  };
  machine.facts.fetches.push(fact);
  machine.launch?.fetches.push(fact);
  const slot = samples.some(({ value }) => !value.texture) ? slotOf(machine, handle) : undefined;
  if (slot) machine.wanted.set(fact, slot);
  const isNeverCopied =
    slot &&
    machine.isWholeProgram &&
    machine.globals.get(slot.key)?.cell.space === 'device' &&
    !machine.lookups.mentions(machine.frame.context.unit, 'cudaMemcpyToSymbol');
  if (handle.kind === 'blank' || isNeverCopied) machine.emptyFetches.push(problem('neverCreated'));
  if (fetch.variant === 'surfaceWrite') return zero();
  const result = resultOf(machine, fact);
  if (hasValueFirst) write(machine, pointee(machine, { operand: load(machine, first.operand) }), result);
  return result;
}

/** Records a conversion to an integer of a value that is no larger than the fetched values that it is made of. */
export function noticeTruncation(
  machine: Machine,
  { amount }: NumberValue,
  to: ResolvedType,
  expression: Expression,
  isExplicit: boolean,
): void {
  const fetches = amount.terms.map(({ symbols: [symbol], symbols }) =>
    symbols.length === 1 ? machine.fetched.get(symbol!) : undefined,
  );
  const weight = amount.terms.reduce((sum, { coefficient }) => sum + Math.abs(coefficient), Math.abs(amount.constant));
  const [fetch] = fetches;
  if (!fetch || fetches.includes(undefined) || weight > 1.01) return;
  machine.facts.truncations.push({ fetch, expression, to, isImplicit: !isExplicit });
}
