// The fields of cudaDeviceProp that CUDA 13 removed. Each read becomes a variable that an attribute query fills.
import type { Call, Expression, Variable } from '../syntax/ir';
import type { Location, TextEdit } from '../syntax/location';
import type { Code } from './code';
import { innermost } from './legacy-types';
import { meaningsOf } from './lookup';
import type { Note } from './migration';
import { argumentOf, bare, calleeOf, contains, is, outward, type Place, placesNamed, upFrom } from './places';
import type { Removals } from './removals';
import { keyOf } from './spelling';

const attributes = new Map([
  ['clockRate', 'cudaDevAttrClockRate'],
  ['memoryClockRate', 'cudaDevAttrMemoryClockRate'],
  ['computeMode', 'cudaDevAttrComputeMode'],
  ['deviceOverlap', 'cudaDevAttrGpuOverlap'],
  ['kernelExecTimeoutEnabled', 'cudaDevAttrKernelExecTimeout'],
  ['maxTexture1DLinear', 'cudaDevAttrMaxTexture1DLinearWidth'],
  ['singleToDoublePrecisionPerfRatio', 'cudaDevAttrSingleToDoublePrecisionPerfRatio'],
]);

interface Read {
  readonly place: Place<Extract<Expression, { kind: 'member' }>>;
  readonly variable: Variable;
}

function readsIn(code: Code, file: string): Read[] {
  return [...attributes.keys()]
    .flatMap((id) => code.places(file, id))
    .flatMap((place) => {
      if (!is(place, 'member')) return [];
      const object = bare(place.node.object);
      const [variable] = meaningsOf(code, {
        ...place,
        node: object.kind === 'index' ? object.object : object,
        parent: place,
      });
      const type = variable?.kind === 'variable' ? innermost(variable.type) : undefined;
      return type?.kind === 'namedType' && type.name.id === 'cudaDeviceProp'
        ? [{ place, variable: variable as Variable }]
        : [];
    });
}

/** Whether the call is `cudaGetDeviceProperties(&variable, device)`, with a device that is safe to name twice. */
function isFill(call: Call): boolean {
  const device = call.arguments.values[1];
  const hasEffect =
    !device || contains(device, ({ kind }) => kind === 'call' || kind === 'assignment' || kind === 'unary');
  return calleeOf(call)?.id === 'cudaGetDeviceProperties' && !hasEffect;
}

/** A new line beside the statement around `place`: after a simple one, or before an `if` that only tests the call. */
function lineBeside(code: Code, place: Place, line: string): TextEdit | undefined {
  const statement = upFrom(place).find(
    ({ node, parent }) =>
      (is(parent, 'block') || is(parent, 'switch')) && node.span.editable() && isWhole(code, node.span.editable()!),
  );
  const at = statement?.node.span.editable();
  if (!statement || !at) return undefined;
  const text = code.text(at.file);
  const gap = text.lineEnd + text.indentAt(at.start);
  const isMacroCall = text.macroCallAt(place.node.span.shown().start + 1)?.start === at.start;
  if (isMacroCall || is(statement, 'evaluate') || is(statement, 'declare')) {
    const end =
      text.word(text.indexAt(at.end - 1) + 1) === ';' ? text.tokens[text.indexAt(at.end - 1) + 1]!.at.end : at.end;
    const stop = text.endOfLineAfter(end);
    return { file: at.file, start: stop ?? end, end: stop ?? end, text: (stop ? gap : ' ') + line };
  }
  const callsOthers = (test: Expression): boolean =>
    contains(
      test,
      (node) => node.kind === 'call' && node !== place.node && !contains(node, (inner) => inner === place.node),
    );
  const isTest =
    is(statement, 'if') &&
    contains(statement.node.test, (node) => node === place.node) &&
    !callsOthers(statement.node.test);
  return isTest ? { file: at.file, start: at.start, end: at.start, text: line + gap } : undefined;
}

function isWhole(code: Code, at: Location): boolean {
  return code.text(at.file).isPlain(at.start) && code.text(at.file).isPlain(at.end);
}

/** The edits for one field of one local variable, unless anything but a plain query could have filled it. */
function portReads(code: Code, reads: readonly Read[]): TextEdit[] | undefined {
  const { place: first, variable } = reads[0]!;
  const field = first.node.name.id;
  const named = placesNamed(first.owner, variable.name.id);
  const declaration = named.find(({ node }) => node === variable);
  if (!is(declaration?.parent, 'declare') || variable.type.kind !== 'namedType' || variable.specifiers.has('static'))
    return undefined;
  if (variable.value && variable.value.kind !== 'braces') return undefined;
  const others = named.filter(
    (place) =>
      is(place, 'name') &&
      meaningsOf(code, place).includes(variable) &&
      !is(place.parent, 'member') &&
      !is(outward(place).parent, 'sizeof'),
  );
  const calls = others.map((place) => argumentOf(outward(place, true))?.call);
  const fills = calls.filter((call) => call && isFill(call.node));
  const isHarmless = (call: Place<Call> | undefined, index: number): boolean =>
    !!call &&
    (isFill(call.node) || calleeOf(call.node)?.id === 'memset' || outward(others[index]!, true) === others[index]);
  const isWritten = reads.some(
    ({ place }) => is(place.parent, 'assignment') && place.parent.node.target === place.node,
  );
  if (fills.length === 0 || isWritten || !calls.every(isHarmless)) return undefined;
  const name = `${variable.name.id}_${field}`;
  const edits = [
    lineBeside(code, declaration, `int ${name};`),
    ...fills.map((fill) => {
      const device = fill!.node.arguments.values[1]!.span.editable();
      return (
        device &&
        lineBeside(
          code,
          fill!,
          `cudaDeviceGetAttribute(&${name}, ${attributes.get(field)}, ${code.text(device.file).slice(device)});`,
        )
      );
    }),
    ...reads.map(({ place }) => {
      const at = place.node.span.editable();
      return at && { ...at, text: name };
    }),
  ];
  return edits.every((edit) => edit !== undefined) ? edits : undefined;
}

export function devicePropertyRemovals(code: Code, mentioning: (...ids: string[]) => string[]): Removals {
  const reads = mentioning(...attributes.keys()).flatMap((file) => readsIn(code, file));
  const edits: TextEdit[] = [];
  const notes: Note[] = [];
  for (const same of Map.groupBy(
    reads,
    ({ variable, place }) => `${place.node.name.id} ${keyOf(variable.name.span.shown())}`,
  ).values()) {
    const ported = Map.groupBy(same, ({ variable }) => variable).values();
    const byReading = [...ported].map((some) => portReads(code, some));
    const { name, span } = same[0]!.place.node;
    const message = `CUDA 13 removed \`cudaDeviceProp::${name.id}\`. Ask \`cudaDeviceGetAttribute\` for \`${attributes.get(name.id)}\`.`;
    if (byReading.every((some) => some !== undefined)) edits.push(...byReading.flat());
    else notes.push({ kind: 'manual', at: span.shown(), message });
  }
  return { edits, notes };
}
