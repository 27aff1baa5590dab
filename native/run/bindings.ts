// The buffers, textures and surfaces of one launch, fresh on an executor.
import type { Reference } from '../../model/launch';
import type { Executor, Scope, Storage } from '../executor';
import { BufferMemory } from './buffer-memory';
import { keyOf, type Lease } from './cache';
import type { EncodedValue, Inputs, TextureInput } from './inputs';

/** One handle that the kernel may use. A texture's slot comes right before its surface's. */
export interface Slot {
  readonly input: TextureInput;
  readonly kind: 'texture' | 'surface';
  /** What the kernel sees. */
  readonly handle: bigint;
  readonly object: bigint;
}

export class Bindings {
  readonly buffers = new Map<string, BufferMemory>();
  readonly surfaces = new Map<string, Storage>();
  readonly slots: Slot[] = [];

  constructor(
    private readonly executor: Executor,
    inputs: Inputs,
    private readonly lease: Lease,
    private readonly scope: Scope,
  ) {
    for (const buffer of inputs.buffers) {
      const memory = scope.own(new BufferMemory(executor, buffer, inputs.launch));
      if (buffer.bytes) memory.write(buffer.bytes);
      this.buffers.set(buffer.name, memory);
    }
    for (const input of inputs.textures) this.bind(input);
    for (const { name, relocations } of inputs.buffers) {
      for (const { offset, target } of relocations) this.buffers.get(name)!.write(this.resolve(target), offset);
    }
  }

  relocate({ name, bytes, relocations }: EncodedValue): { name: string; bytes: Uint8Array } {
    const relocated = new Uint8Array(bytes);
    for (const { offset, target } of relocations) relocated.set(this.resolve(target), offset);
    return { name, bytes: relocated };
  }

  private resolve(target: Reference): Uint8Array {
    const value =
      target.kind === 'pointer'
        ? this.buffers.get(target.name)!.address + BigInt(target.offset ?? 0)
        : this.slots.find(({ kind, input }) => kind === target.kind && input.launched.name === target.name)!.handle;
    return new Uint8Array(BigUint64Array.of(value).buffer);
  }

  private bind(input: TextureInput): void {
    const { name, handles } = input.launched;
    const storage = this.store(input);
    const add = (kind: Slot['kind'], object: bigint): void => {
      this.slots.push({ input, kind, object, handle: BigInt(handles?.[kind] ?? object) });
    };
    if (input.isSampled) add('texture', this.scope.own(storage.texture(input.texture)).object);
    if (!input.isSurface) return;
    add('surface', this.scope.own(storage.surface()).object);
    this.surfaces.set(name, storage);
  }

  /** Texels that no kernel can change are stored once for all the runs that read them. */
  private store({ launched: { data }, texture, key, isSurface }: TextureInput): Storage {
    const { executor } = this;
    if (data.kind === 'buffer') {
      const address = this.buffers.get(data.name)!.address + BigInt(data.offset);
      return this.scope.own(executor.store(texture, false, { address, pitch: data.pitch }));
    }
    if (isSurface) return this.scope.own(executor.store(texture, true));
    return this.lease.get(
      keyOf('storage', executor.backend, key, texture.resource, texture.blockView, texture.sampler.sRGB),
      () => executor.store(texture, false),
      (storage) => storage.free(),
    );
  }
}
