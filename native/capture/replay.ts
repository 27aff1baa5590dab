// Turns a capture into a launch. The kernel's source, where there is one, lends it names and types.
import { elementBytes } from '../../model/format';
import type {
  DataSource,
  Launch,
  LaunchBuffer,
  LaunchTexture,
  NamedValue,
  Reference,
  Relocation,
  Value,
} from '../../model/launch';
import type { ImageName } from '../../model/trace';
import { place, scalarBytes } from '../../model/value-layout';
import { type Rectangle, shapeBuffer } from './buffer-shape';
import type { CapturedObject, Manifest, Pointer, Stretch } from './format';
import { type Capture, readStretch } from './reader';
import { wordBytes } from './references';
import { displayName, type Element, handleType, numericType, parseSignature, pointeeOf } from './signature';
import { type Resolve, typedValue } from './typed-values';

/**
 * The kernel's name as C++, with its template arguments, if it has any. This is the only text of a capture that
 * reaches a compiler, so it may hold names, numbers and casts of numbers, but nothing that could be a call or a body.
 */
export function instantiationOf({ kernel }: Manifest): string | undefined {
  const signature = parseSignature(kernel);
  if (signature.templateArguments.length === 0) return undefined;
  const text = displayName(signature);
  const uncast = text.replaceAll(/\([\w: ]+\)(?=-?\d)/g, '');
  if (/^[\w:<>,*& -]+$/.test(uncast) && !/<:|:>/.test(uncast)) return text;
  throw new Error(`Cannot replay ${text}: its template arguments are not plain types and numbers.`);
}

/** A name for each thing, by its index. The first to be offered stays, unless another thing has it. */
class Names {
  private readonly byIndex = new Map<number, string>();
  private readonly taken = new Set<string>();

  of(index: number, offered: string): string {
    if (!this.byIndex.has(index)) {
      let name = offered;
      for (let suffix = 2; this.taken.has(name); suffix++) name = `${offered}_${suffix}`;
      this.taken.add(name);
      this.byIndex.set(index, name);
    }
    return this.byIndex.get(index)!;
  }
}

class LaunchBuilder {
  private readonly bufferNames = new Names();
  private readonly objectNames = new Names();
  private readonly elements = new Map<number, Element>();
  private readonly objectIndices: ReadonlyMap<string, number>;

  constructor(
    private readonly capture: Capture,
    private readonly template: Launch | undefined,
    private readonly moment: 'before' | 'after',
  ) {
    this.objectIndices = new Map(capture.objects.map(({ kind, handle }, index) => [kind + handle, index]));
  }

  async build(): Promise<Launch> {
    const { capture, template } = this;
    const { parameters } = parseSignature(capture.kernel);
    const untyped = await this.readAll(
      capture.arguments.map((each, index) => ({
        ...each,
        name: template?.arguments[index]?.name ?? `argument${index + 1}`,
        shape: template?.arguments[index]?.value,
      })),
    );
    const given = untyped.map((each, index) => ({
      ...each,
      shape: each.shape ?? this.shapeOf(each, parameters[index]),
    }));
    const variables = await this.readAll(
      capture.variables.flatMap((each) => {
        const shape = template?.symbols.find(({ name }) => name === each.name)?.value;
        return template && !shape ? [] : [{ ...each, shape }];
      }),
    );

    // The first pass only offers the source's names, so that they come before the made-up ones.
    for (const each of [...given, ...variables]) typedValue(each.shape, each.bytes, [], this.resolver(each.pointers));
    given.forEach(({ pointers: [pointer] }, index) => {
      const element = numericType(pointeeOf(parameters[index]));
      if (pointer && element && !this.elements.has(pointer.buffer)) this.elements.set(pointer.buffer, element);
    });
    const named = ({ name, shape, bytes, pointers }: Read): NamedValue => ({
      name,
      value: typedValue(shape, bytes, this.relocations(pointers), this.resolver(pointers)),
    });

    const hints = this.shapeHints(given.map(({ bytes }) => bytes));
    const captured = ['grid', 'block', 'sharedBytes', 'arguments', 'symbols', 'buffers', 'textures'];
    return {
      grid: capture.grid,
      block: capture.block,
      sharedBytes: capture.sharedBytes,
      arguments: given.map(named),
      symbols: variables.map(named),
      buffers: capture.buffers.map((_, index) => this.buffer(index, hints)),
      textures: capture.objects.map((object, index) => this.texture(object, index)),
      origins: Object.fromEntries(captured.map((path) => [path, { kind: 'captured' }])),
    };
  }

  private async readAll(values: readonly Unread[]): Promise<Read[]> {
    const read = [];
    for (const value of values) read.push({ ...value, bytes: await readStretch(this.capture, value.data) });
    return read;
  }

  /** Without the source, the kernel's mangled name and the argument's own bytes tell what they can. */
  private shapeOf({ name, bytes, pointers }: Read, type: string | undefined): Value | undefined {
    const number = numericType(type);
    if (number?.channels === 1) return { kind: 'scalar', type: number.type, value: 0 };
    if (number) return { kind: 'vector', type: number.type, values: Array<number>(number.channels).fill(0) };
    if (bytes.length !== wordBytes) return undefined;
    if (pointers.length > 0 || pointeeOf(type)) return { kind: 'pointer', name };
    if (type !== undefined && type !== handleType) return undefined;
    const handle = bytes.readBigUInt64LE();
    const kind = (['texture', 'surface'] as const).find((each) => this.objectIndices.has(each + handle));
    return kind && { kind, name: kind + handle };
  }

  private bufferName(index: number, offered = `buffer${index + 1}`): string {
    return this.bufferNames.of(index, offered);
  }

  private relocations(pointers: readonly Pointer[]): Relocation[] {
    return pointers.map(({ offset, buffer, at }) => ({
      offset,
      target: { kind: 'pointer', name: this.bufferName(buffer), offset: at },
    }));
  }

  private resolver(pointers: readonly Pointer[]): Resolve {
    const byOffset = new Map(pointers.map((pointer) => [pointer.offset, pointer]));
    return (offset, word, expected): Reference | undefined => {
      if (expected.kind !== 'pointer') {
        const index = this.objectIndices.get(expected.kind + word);
        return index === undefined ? undefined : { ...expected, name: this.objectNames.of(index, expected.name) };
      }
      const pointer = byOffset.get(offset);
      if (!pointer) return undefined;
      const element = this.template?.buffers.find(({ name }) => name === expected.name);
      if (element && !this.elements.has(pointer.buffer)) this.elements.set(pointer.buffer, element);
      return { kind: 'pointer', name: this.bufferName(pointer.buffer, expected.name), offset: pointer.at };
    };
  }

  /** Neighbouring integer arguments, the textures, then the threads. */
  private shapeHints(given: readonly Buffer[]): Rectangle[] {
    const { grid, block, objects } = this.capture;
    const integers = given.filter(({ length }) => length === 4).map((bytes) => bytes.readInt32LE());
    return [
      ...integers.slice(1).map((height, index): Rectangle => [integers[index]!, height]),
      ...objects.map(({ description: { size } }): Rectangle => [size[0], size[1]]),
      [grid[0] * block[0], grid[1] * block[1]],
    ];
  }

  /** Buffers that go with a pitched texture mostly have its rows. In texels. */
  private pitchOfRows(): number | undefined {
    const pitched = this.capture.objects.find(({ description }) => description.resource === 'pitch2D');
    return pitched?.memory.kind === 'buffer'
      ? pitched.memory.pitch / elementBytes(pitched.description.format)
      : undefined;
  }

  private slice({ before, after }: { readonly before: Stretch; readonly after?: Stretch }): DataSource {
    const { offset, length } = this.moment === 'after' ? (after ?? before) : before;
    return { kind: 'slice', path: this.capture.path, offset, length };
  }

  private buffer(index: number, hints: readonly Rectangle[]): LaunchBuffer {
    const captured = this.capture.buffers[index]!;
    const bytesOf = ({ type, channels }: Element): number => scalarBytes(type) * channels;
    const guesses: (Element | undefined)[] = [this.elements.get(index), { type: 'f32', channels: 1 }];
    const element = guesses.find((each) => each && captured.before.length % bytesOf(each) === 0) ?? {
      type: 'u8',
      channels: 1,
    };
    return {
      name: this.bufferName(index),
      type: element.type,
      channels: element.channels,
      size: shapeBuffer(captured.before.length / bytesOf(element), bytesOf(element), hints, this.pitchOfRows()),
      data: this.slice(captured),
      relocations: this.relocations(captured.pointers),
    };
  }

  private texture({ kind, handle, description, memory }: CapturedObject, index: number): LaunchTexture {
    return {
      ...description,
      name: this.objectNames.of(index, kind + handle),
      handles: { [kind]: handle },
      data:
        memory.kind === 'array'
          ? this.slice(memory)
          : { kind: 'buffer', name: this.bufferName(memory.buffer), offset: memory.offset, pitch: memory.pitch },
    };
  }
}

interface Unread {
  readonly name: string;
  /** What the source says that it is. */
  readonly shape: Value | undefined;
  readonly data: Stretch;
  readonly pointers: readonly Pointer[];
}

type Read = Unread & { readonly bytes: Buffer };

/** Whether an overload's parameters are those that were captured, as far as sizes and pointers to numbers tell. */
export function fitsCapture(capture: Manifest, { arguments: inferred, buffers }: Launch): boolean {
  const { parameters } = parseSignature(capture.kernel);
  const fits = ({ value }: NamedValue, index: number): boolean => {
    const then = numericType(pointeeOf(parameters[index]) ?? parameters[index]);
    const now = value.kind === 'pointer' ? buffers.find(({ name }) => name === value.name) : value;
    const isSameType = !then || !now || !('type' in now) || now.type === then.type;
    return isSameType && place(value).size === capture.arguments[index]!.data.length;
  };
  return inferred.length === capture.arguments.length && inferred.every(fits);
}

/** `inferred` is the launch that the current source suggests. Buffers and textures keep the capture's order. */
export function replayLaunch(capture: Capture, inferred: Launch): Promise<Launch> {
  const [now, then] = [inferred.arguments.length, capture.arguments.length];
  if (now !== then) throw new Error(`The kernel now has ${now} parameters, but it was captured with ${then}.`);
  return new LaunchBuilder(capture, inferred, 'before').build();
}

/** To look at: memory is as the kernel left it. */
export function recordedLaunch(capture: Capture, inferred?: Launch): Promise<Launch> {
  return new LaunchBuilder(capture, inferred, 'after').build();
}

/** The buffers and surfaces that the real launch changed, by their names in a launch made of the capture. */
export function changedImages({ buffers, objects }: Manifest, launch: Launch): ImageName[] {
  return [
    ...launch.buffers
      .filter((_, index) => buffers[index]!.after)
      .map(({ name }) => ({ kind: 'buffer', name }) as const),
    ...launch.textures.flatMap(({ name }, index) => {
      const { memory } = objects[index]!;
      return memory.kind === 'array' && memory.after ? [{ kind: 'surface', name } as const] : [];
    }),
  ];
}
