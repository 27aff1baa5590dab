// Records everything that a launch can reach, by following its pointers and handles as a garbage collector would.
import { elementBytes } from '../../model/format';
import { isUsedBy, whyUnusable } from './checks';
import { type KernelCode, unknownCode } from './cubin';
import { type SeenTexture, seenTexture } from './descriptors';
import { copyArray, copyLinear } from './device-copy';
import { type CapturedObject, type Manifest, mebibyte, type Pointer, type Stretch } from './format';
import type { FoundObject, RawLaunch, RawResource, StoppedProgram } from './protocol';
import { texelBytes } from './reader';
import { argumentsOf, candidatesIn, distinctValues, type Word } from './references';
import { sourceName } from './signature';
import type { CaptureWriter } from './writer';

/** Memory is searched a window at a time, from where a pointer leads and for as long as the windows hold references. */
const windowBytes = mebibyte;

interface Allocation {
  readonly index: number;
  readonly base: number;
  readonly before: Stretch;
  readonly pointers: Pointer[];
  readonly searchedWindows: Set<number>;
}

export type Memory = Pick<Manifest, 'arguments' | 'variables' | 'buffers' | 'objects' | 'notes'>;

export class Snapshot {
  private readonly arguments: Memory['arguments'] = [];
  private readonly variables: Memory['variables'] = [];
  private readonly notes: string[] = [];
  private readonly allocations: Allocation[] = [];
  /** The same, by address. */
  private readonly sorted: Allocation[] = [];
  private readonly objects: { readonly captured: CapturedObject; readonly seen: SeenTexture }[] = [];
  private readonly arrays = new Map<string, Stretch>();
  private readonly askedHandles = new Set<number>();
  private readonly unsearched: { readonly allocation: Allocation; readonly window: number }[] = [];
  private bytes = 0;

  constructor(
    private readonly program: StoppedProgram,
    private readonly writer: CaptureWriter,
    private readonly code: KernelCode,
    private readonly mostBytes: number,
  ) {}

  async recordInputs(launch: RawLaunch): Promise<void> {
    for (const { bytes, handles, addresses, pointsAtNumbers } of argumentsOf(launch)) {
      await this.recordObjects(handles);
      const pointers = await this.follow(addresses, !pointsAtNumbers);
      this.arguments.push({ data: await this.writer.appendBytes(bytes), pointers });
    }
    for (const symbol of this.code.variables) await this.recordVariable(symbol);
    for (const { allocation, window } of this.unsearched) {
      const { pointers, holdsReferences } = await this.search(allocation.before, window);
      for (const pointer of pointers) allocation.pointers.push(pointer);
      if (holdsReferences) this.searchLater(allocation, (window + 1) * windowBytes);
    }
    if (this.code !== unknownCode && this.code.textures && this.objects.length + this.notes.length === 0) {
      this.notes.push('No texture object was found for this launch. Texture references are not captured.');
    }
  }

  async recordOutputs(): Promise<Memory> {
    const { program, writer } = this;
    const buffers = [];
    for (const { base, before, pointers } of this.allocations) {
      const after = await writer.keepIfChanged(await copyLinear(program, writer, base, before.length), before);
      buffers.push({ before, after, pointers });
    }
    for (const { captured, seen } of this.objects) {
      const { kind, memory } = captured;
      if (kind !== 'surface' || memory.kind !== 'array') continue;
      memory.after = await writer.keepIfChanged(await copyArray(program, writer, seen), memory.before);
    }
    const objects = this.objects.map(({ captured }) => captured);
    return { arguments: this.arguments, variables: this.variables, buffers, objects, notes: this.notes };
  }

  private reserve(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= this.mostBytes) return;
    const [needed, limit] = [Math.ceil(this.bytes / mebibyte), this.mostBytes / mebibyte];
    throw new Error(`it reaches at least ${needed} MB of memory, which is over the limit of ${limit} MB (--limit)`);
  }

  private async recordVariable(symbol: string): Promise<void> {
    const variable = await this.program.ask('variable', symbol);
    if (!variable) return;
    this.reserve(variable.size);
    const data = await copyLinear(this.program, this.writer, variable.address, variable.size);
    const windows = [];
    do windows.push(await this.search(data, windows.length));
    while (windows.at(-1)!.holdsReferences && windows.length * windowBytes < data.length);
    this.variables.push({
      name: sourceName(variable.name),
      data,
      pointers: windows.flatMap(({ pointers }) => pointers),
    });
  }

  private async search(data: Stretch, window: number): Promise<{ pointers: Pointer[]; holdsReferences: boolean }> {
    const start = window * windowBytes;
    const { handles, addresses } = candidatesIn(await this.writer.read(data, start, windowBytes));
    const holdsObjects = await this.recordObjects(handles);
    const pointers = (await this.follow(addresses, true)).map((each) => ({ ...each, offset: start + each.offset }));
    return { pointers, holdsReferences: holdsObjects || pointers.length > 0 };
  }

  private searchLater(allocation: Allocation, offset: number): void {
    const window = Math.floor(offset / windowBytes);
    if (offset >= allocation.before.length || allocation.searchedWindows.has(window)) return;
    allocation.searchedWindows.add(window);
    this.unsearched.push({ allocation, window });
  }

  /** Records the allocations that the words point into, and returns the words that do. */
  private async follow(addresses: readonly Word[], searchThem: boolean): Promise<Pointer[]> {
    if (addresses.length === 0) return [];
    for (const [base, size] of await this.program.ask('allocations', distinctValues(addresses))) {
      const place = this.placeOf(base);
      if (this.sorted[place - 1]?.base === base) continue;
      this.reserve(size);
      const before = await copyLinear(this.program, this.writer, base, size);
      const allocation = {
        index: this.allocations.length,
        base,
        before,
        pointers: [],
        searchedWindows: new Set<number>(),
      };
      this.allocations.push(allocation);
      this.sorted.splice(place, 0, allocation);
    }
    return addresses.flatMap(({ offset, value }) => {
      const allocation = this.sorted[this.placeOf(value) - 1];
      // The end of a buffer is a pointer too.
      if (!allocation || value > allocation.base + allocation.before.length) return [];
      const at = value - allocation.base;
      if (searchThem) this.searchLater(allocation, at);
      return [{ offset, buffer: allocation.index, at }];
    });
  }

  /** How many allocations start at or before an address. */
  private placeOf(address: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sorted[middle]!.base <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Whether any word was the handle of an object not met before. */
  private async recordObjects(words: readonly Word[]): Promise<boolean> {
    const handles = distinctValues(words).filter((handle) => !this.askedHandles.has(handle));
    if (handles.length === 0) return false;
    for (const handle of handles) this.askedHandles.add(handle);
    const found = (await this.program.ask('objects', handles)).filter(({ life }) => isUsedBy(this.code, life));
    for (const object of found) await this.recordObject(object);
    return found.length > 0;
  }

  private async recordObject({ life, descriptors }: FoundObject): Promise<void> {
    const leaveOut = (what: string): void => void this.notes.push(`Left out handle ${life.handle}: it is ${what}.`);
    if (!descriptors) return leaveOut(whyUnusable(life));
    const seen = seenTexture(descriptors);
    if (!seen) return leaveOut('in a format that Texelscope does not know');
    const placed =
      seen.levels.length > 0 ? await this.recordArray(seen) : await this.recordLinear(seen, descriptors.resource);
    if (!placed) return leaveOut('empty, or not in device memory');
    this.objects.push({
      captured: { kind: life.surface ? 'surface' : 'texture', handle: life.handle, ...placed },
      seen,
    });
  }

  private async recordArray(seen: SeenTexture): Promise<Pick<CapturedObject, 'description' | 'memory'>> {
    const { description } = seen;
    const key = [seen.levels[0]!.array, seen.firstSlice, texelBytes(description)].join();
    if (!this.arrays.has(key)) {
      this.reserve(texelBytes(description));
      this.arrays.set(key, await copyArray(this.program, this.writer, seen));
    }
    return { description, memory: { kind: 'array', before: this.arrays.get(key)! } };
  }

  /** CUDA accepts a size that runs past the allocation. The texture is then cut where the allocation ends. */
  private async recordLinear(
    { description }: SeenTexture,
    resource: RawResource,
  ): Promise<Pick<CapturedObject, 'description' | 'memory'> | undefined> {
    const [pointer] = await this.follow([{ offset: 0, value: resource.pointer }], false);
    if (!pointer) return undefined;
    const room = this.allocations[pointer.buffer]!.before.length - pointer.at;
    const texel = elementBytes(description.format);
    const width = Math.min(description.size[0], Math.floor(room / texel));
    if (width === 0) return undefined;
    const pitch = description.resource === 'linear' ? width * texel : resource.pitch;
    const height = Math.min(description.size[1], Math.floor((room - width * texel) / pitch) + 1);
    return {
      description: { ...description, size: [width, height, 1] },
      memory: { kind: 'buffer', buffer: pointer.buffer, offset: pointer.at, pitch },
    };
  }
}
