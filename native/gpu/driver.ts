// The CUDA driver API, as far as the runner uses it.
import koffi, { type LibraryHandle } from 'koffi/indirect';
import { type FailureKind, RunFailure } from '../protocol';
import { driverLibraries } from '../toolkit';

/** Handles and device pointers are all passed as 64-bit integers, and results come back through typed arrays. */
const signatures = {
  cuInit: 'uint',
  cuDriverGetVersion: 'void *',
  cuGetErrorString: 'int, _Out_ str *',
  cuDeviceGetCount: 'void *',
  cuDeviceGet: 'void *, int',
  cuDeviceGetName: 'void *, int, int',
  cuDeviceGetAttribute: 'void *, int, int',
  cuDevicePrimaryCtxRetain: 'void *, int',
  cuCtxSetCurrent: 'uint64',
  cuCtxSetLimit: 'int, size_t',
  cuCtxSynchronize: '',
  cuMemAlloc_v2: 'void *, size_t',
  cuMemFree_v2: 'uint64',
  cuMemGetAllocationGranularity: 'void *, void *, int',
  cuMemAddressReserve: 'void *, size_t, size_t, uint64, uint64',
  cuMemAddressFree: 'uint64, size_t',
  cuMemCreate: 'void *, size_t, void *, uint64',
  cuMemRelease: 'uint64',
  cuMemMap: 'uint64, size_t, size_t, uint64, uint64',
  cuMemUnmap: 'uint64, size_t',
  cuMemSetAccess: 'uint64, size_t, void *, size_t',
  cuMemsetD8_v2: 'uint64, uint8, size_t',
  cuMemcpyHtoD_v2: 'uint64, void *, size_t',
  cuMemcpyDtoH_v2: 'void *, uint64, size_t',
  cuMemcpy3D_v2: 'void *',
  cuArray3DCreate_v2: 'void *, void *',
  cuArrayDestroy: 'uint64',
  cuMipmappedArrayCreate: 'void *, void *, uint',
  cuMipmappedArrayGetLevel: 'void *, uint64, uint',
  cuMipmappedArrayDestroy: 'uint64',
  cuTexObjectCreate: 'void *, void *, void *, void *',
  cuTexObjectDestroy: 'uint64',
  cuSurfObjectCreate: 'void *, void *',
  cuSurfObjectDestroy: 'uint64',
  cuLinkCreate_v2: 'uint, void *, void *, void *',
  cuLinkAddData_v2: 'uint64, int, void *, size_t, str, uint, void *, void *',
  cuLinkComplete: 'uint64, void *, void *',
  cuLinkDestroy: 'uint64',
  cuModuleLoadData: 'void *, void *',
  cuModuleUnload: 'uint64',
  cuModuleGetFunction: 'void *, uint64, str',
  cuModuleGetGlobal_v2: 'void *, void *, uint64, str',
  cuFuncSetAttribute: 'uint64, int, int',
  cuFuncGetParamInfo: 'uint64, size_t, void *, void *',
  cuLaunchKernel: 'uint64, uint, uint, uint, uint, uint, uint, uint, uint64, void *, void *',
};
type DriverFunction = keyof typeof signatures;

const outOfMemory = 2;
const attributes = { computeMajor: 75, computeMinor: 76, mapsMemory: 102 };

/** Errors that a running kernel causes, after which the context is of no more use. */
const faults: Readonly<Record<number, string>> = {
  700: 'read or wrote memory outside its buffers, or a surface outside its bounds',
  702: "ran for longer than the display's watchdog allows",
  710: 'failed an assertion',
  714: 'overflowed its stack',
  715: 'ran an illegal instruction',
  716: "used a misaligned address; a surface's x counts bytes, not texels",
  717: 'used an address in the wrong kind of memory',
  718: 'jumped to an invalid address',
  719: 'trapped, or made an invalid memory access',
};

export interface Device {
  readonly handle: number;
  readonly name: string;
  /** 90 for compute capability 9.0. */
  readonly architecture: number;
  /** Whether it has virtual memory management. */
  readonly mapsMemory: boolean;
}

export function textOf(bytes: Buffer): string {
  return bytes.toString('utf8', 0, bytes.indexOf(0));
}

/** CUDA writes 12.4 as 12040. */
export function versionText(version: number): string {
  return `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
}

function loadDriver(): LibraryHandle {
  for (const name of driverLibraries) {
    try {
      return koffi.load(name);
    } catch {
      continue;
    }
  }
  throw new RunFailure(
    'unavailable',
    'No NVIDIA driver was found. If this machine has an NVIDIA GPU, install its driver.',
  );
}

export class Driver {
  readonly version: number;
  private readonly library = loadDriver();
  private readonly functions = new Map<DriverFunction, (...args: unknown[]) => number>();

  constructor() {
    const status = this.attempt('cuInit', 0);
    if (status !== 0) throw new RunFailure('unavailable', `The NVIDIA driver did not start: ${this.describe(status)}.`);
    this.version = Number(this.make('cuDriverGetVersion'));
  }

  devices(): Device[] {
    return Array.from({ length: Number(this.make('cuDeviceGetCount')) }, (_, ordinal) => {
      const handle = Number(this.make('cuDeviceGet', ordinal));
      const name = Buffer.alloc(256);
      this.call('cuDeviceGetName', name, name.length, handle);
      const attribute = (which: number): number => Number(this.make('cuDeviceGetAttribute', which, handle));
      const architecture = attribute(attributes.computeMajor) * 10 + attribute(attributes.computeMinor);
      return { handle, name: textOf(name), architecture, mapsMemory: attribute(attributes.mapsMemory) !== 0 };
    });
  }

  device(ordinal = 0): Device {
    const devices = this.devices();
    if (devices[ordinal]) return devices[ordinal];
    const present = devices.map(({ name }, i) => `${i} (${name})`).join(', ') || 'none';
    throw new RunFailure('unavailable', `There is no GPU ${ordinal}. The driver lists ${present}.`);
  }

  /** Returns the status. Functions are bound on first use, since an older driver lacks some. */
  attempt(name: DriverFunction, ...args: unknown[]): number {
    if (!this.functions.has(name)) this.functions.set(name, this.library.func(`int ${name}(${signatures[name]})`));
    return this.functions.get(name)!(...args);
  }

  call(name: DriverFunction, ...args: unknown[]): void {
    const status = this.attempt(name, ...args);
    if (status === 0) return;
    const [kind, message]: [FailureKind, string] = faults[status]
      ? ['fault', `The kernel ${faults[status]} (${this.describe(status)}).`]
      : status === outOfMemory
        ? ['outOfMemory', 'The GPU is out of memory. Make the launch smaller, or close other programs that use it.']
        : ['refused', `CUDA refused ${name.replace('_v2', '')}: ${this.describe(status)}.`];
    throw new RunFailure(kind, message);
  }

  /** Calls a function whose first parameter receives its result. */
  make(name: DriverFunction, ...args: unknown[]): bigint {
    const result = new BigUint64Array(1);
    this.call(name, result, ...args);
    return result[0]!;
  }

  private describe(status: number): string {
    const text: [string | null] = [null];
    this.attempt('cuGetErrorString', status, text);
    return text[0] ?? `error ${status}`;
  }
}
