// GPU memory with unmapped addresses on both sides. Ordinary allocations lie side by side, so a kernel that overran
// its own buffer would write into the trace.
import { alignUp } from '../../model/value-layout';
import { type Freeable, Scope } from '../executor';
import type { Driver } from './driver';

export interface Allocation extends Freeable {
  readonly address: bigint;
}

const guardBytes = 2 ** 32;
/** Mapping is slow beside a rerun, so this much is kept for the next one. */
const maxSpareBytes = 64 * 2 ** 20;
const [pinned, onDevice, readWrite] = [1, 1, 3];

export class IsolatedMemory {
  private readonly properties: Int32Array;
  private readonly access: Int32Array;
  private readonly granule: number;
  private readonly spare: (Allocation & { readonly size: number })[] = [];

  constructor(
    private readonly driver: Driver,
    device: number,
  ) {
    this.properties = Int32Array.of(pinned, 0, onDevice, device, 0, 0, 0, 0);
    this.access = Int32Array.of(onDevice, device, readWrite);
    this.granule = Number(driver.make('cuMemGetAllocationGranularity', this.properties, 0));
  }

  allocate(bytes: number): Allocation {
    const size = alignUp(bytes, this.granule);
    const index = this.spare.findIndex((mapping) => mapping.size === size);
    const mapping = index < 0 ? { ...this.map(size), size } : this.spare.splice(index, 1)[0]!;
    const free = (): void => {
      if (size > maxSpareBytes) return mapping.free();
      this.spare.push(mapping);
      while (this.spare.reduce((sum, each) => sum + each.size, 0) > maxSpareBytes) this.spare.shift()!.free();
    };
    return { address: mapping.address, free };
  }

  private map(size: number): Allocation {
    const { driver } = this;
    return Scope.guard((scope) => {
      const span = size + 2 * guardBytes;
      const start = driver.make('cuMemAddressReserve', span, 0, 0, 0);
      scope.own({ free: () => driver.attempt('cuMemAddressFree', start, span) });
      const memory = driver.make('cuMemCreate', size, this.properties, 0);
      scope.own({ free: () => driver.attempt('cuMemRelease', memory) });
      const address = start + BigInt(guardBytes);
      driver.call('cuMemMap', address, size, 0, memory, 0);
      scope.own({ free: () => driver.attempt('cuMemUnmap', address, size) });
      driver.call('cuMemSetAccess', address, size, this.access, 1);
      return { address, free: () => scope.free() };
    });
  }
}
