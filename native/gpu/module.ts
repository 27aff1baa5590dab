import koffi from 'koffi/indirect';
import type { Dimensions } from '../../model/launch';
import type { Freeable } from '../executor';
import { RunFailure } from '../protocol';
import type { Compiled } from './compiler';
import { type Driver, textOf } from './driver';

const inputKinds = { cubin: 0, ptx: 1 };
const linkOptions = { maxRegisters: 0, errorLog: 5, errorLogSize: 6 };
const maxDynamicSharedAttribute = 8;
const firstDriverWithParameterInfo = 12040;

export function link(
  driver: Driver,
  parts: readonly Pick<Compiled, 'image' | 'isPtx'>[],
  registers: number,
): Uint8Array {
  const log = Buffer.alloc(4096);
  const options = Int32Array.of(linkOptions.maxRegisters, linkOptions.errorLog, linkOptions.errorLogSize);
  // The driver keeps the address of the values, so they must not lie on the moving heap.
  const values = new BigUint64Array(new ArrayBuffer(8 * options.length));
  values.set([BigInt(registers), koffi.address(log), BigInt(log.length)]);
  const [state, cubin, size] = [new BigUint64Array(1), new BigUint64Array(1), new BigUint64Array(1)] as const;
  driver.call('cuLinkCreate_v2', options.length, options, values, state);
  try {
    const added = parts.every(({ image, isPtx }) => {
      const kind = isPtx ? inputKinds.ptx : inputKinds.cubin;
      return driver.attempt('cuLinkAddData_v2', state[0], kind, image, image.length, 'kernel', 0, null, null) === 0;
    });
    if (!added || driver.attempt('cuLinkComplete', state[0], cubin, size) !== 0) {
      throw new RunFailure('compile', `The kernel does not link: ${textOf(log.subarray(0, Number(values[2]) + 1))}`);
    }
    return koffi.decode(cubin[0], 'uint8', Number(size[0])) as Uint8Array;
  } finally {
    driver.attempt('cuLinkDestroy', state[0]);
  }
}

/** Code loaded on the GPU. */
export class Module implements Freeable {
  private readonly handle: bigint;
  private readonly kernel: bigint;

  constructor(
    private readonly driver: Driver,
    image: Uint8Array,
    kernelName: string,
  ) {
    this.handle = driver.make('cuModuleLoadData', image);
    try {
      this.kernel = driver.make('cuModuleGetFunction', this.handle, kernelName);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** Undefined where the compiler dropped a variable that nothing uses. */
  variable(name: string): { address: bigint; size: number } | undefined {
    const [address, size] = [new BigUint64Array(1), new BigUint64Array(1)] as const;
    const status = this.driver.attempt('cuModuleGetGlobal_v2', address, size, this.handle, name);
    return status === 0 ? { address: address[0]!, size: Number(size[0]) } : undefined;
  }

  /** Undefined where the driver cannot tell. */
  parameterSizes(): number[] | undefined {
    if (this.driver.version < firstDriverWithParameterInfo) return undefined;
    const sizes: number[] = [];
    const [offset, size] = [new BigUint64Array(1), new BigUint64Array(1)] as const;
    while (this.driver.attempt('cuFuncGetParamInfo', this.kernel, sizes.length, offset, size) === 0) {
      sizes.push(Number(size[0]));
    }
    return sizes;
  }

  /** Returns when the kernel has finished. */
  launch(grid: Dimensions, block: Dimensions, sharedBytes: number, parameters: readonly Uint8Array[]): void {
    const { driver, kernel } = this;
    if (sharedBytes > 0 && driver.attempt('cuFuncSetAttribute', kernel, maxDynamicSharedAttribute, sharedBytes) !== 0) {
      throw new RunFailure('refused', `This GPU has no room for ${sharedBytes} bytes of dynamic shared memory.`);
    }
    const addresses = BigUint64Array.from(
      parameters,
      (bytes) => koffi.address(bytes.buffer) + BigInt(bytes.byteOffset),
    );
    driver.call('cuLaunchKernel', kernel, ...grid, ...block, sharedBytes, 0, addresses, null);
    driver.call('cuCtxSynchronize');
  }

  free(): void {
    this.driver.attempt('cuModuleUnload', this.handle);
  }
}
