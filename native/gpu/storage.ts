// Puts texels on the GPU, and makes texture and surface objects of them.
import koffi from 'koffi/indirect';
import { elementBytes, type Format, isBlockType } from '../../model/format';
import { isCubemap, levelBytes, levelElements, levelSize } from '../../model/layout';
import { addressModes, filterModes } from '../../model/sampler';
import { resourceKinds, type Texture } from '../../model/texture';
import { blockStorage, levelCount } from '../../model/validity';
import { alignUp } from '../../model/value-layout';
import { encodeStructs, fields } from '../device/structs';
import type { Handle, Memory, Placement, Scope, Storage } from '../executor';
import type { Driver } from './driver';
import { arrayFlags, arrayFormats, samplerFlags, typesWithSrgbTwin, viewFormats } from './formats';

const arrayStruct = koffi.struct({ extent: 'uint64 [3]', ...fields('uint', 'format channels flags') });
const copyEnd = koffi.struct({
  origin: 'uint64 [4]',
  type: 'int',
  ...fields('uint64', 'host device array unused pitch rows'),
});
const copyStruct = koffi.struct({ from: copyEnd, to: copyEnd, extent: 'uint64 [3]' });
/** The union's members all begin alike. `width` is a linear resource's size in bytes. */
const resourceStruct = koffi.struct({
  type: 'int',
  handle: 'uint64',
  ...fields('uint', 'format channels'),
  ...fields('uint64', 'width height pitch'),
  reserved: 'int [24]',
});
const samplerStruct = koffi.struct({
  address: 'int [3]',
  ...fields('int', 'filter flags maxAnisotropy mipFilter'),
  ...fields('float', 'mipBias minLevel maxLevel'),
  border: 'float [4]',
  reserved: 'int [12]',
});
const viewStruct = koffi.struct({
  format: 'int',
  extent: 'uint64 [3]',
  ...fields('uint', 'firstLevel lastLevel firstLayer lastLayer'),
  reserved: 'int [16]',
});

const memoryTypes = { host: 1, device: 2, array: 3 };
const safePitchAlignment = 512;

/** As the driver wants it, with 0 on unused axes. */
function extentOf({ shape }: Texture, [width, height, depth]: readonly number[]): number[] {
  return [width!, shape.startsWith('1D') ? 0 : height!, shape === '1D' || shape === '2D' ? 0 : depth!];
}

function storedFormat({ format, blockView, sampler }: Texture): { format: number; channels: number } {
  const { type, channels }: Format = blockView && isBlockType(format.type) ? blockStorage(format.type) : format;
  if (!isBlockType(type)) return { format: arrayFormats[type], channels };
  const decoded = type.startsWith('bc4') ? 1 : type.startsWith('bc5') ? 2 : type.startsWith('bc6') ? 3 : 4;
  return { format: arrayFormats[type] + Number(sampler.sRGB && typesWithSrgbTwin.includes(type)), channels: decoded };
}

function describeSampler({ sampler }: Texture): Uint8Array {
  const flags = Object.entries(samplerFlags).map(([name, bit]) =>
    (name === 'readAsInteger' ? sampler.read === 'element' : sampler[name as 'sRGB']) ? bit : 0,
  );
  const described = {
    ...sampler,
    address: sampler.address.map((mode) => addressModes.indexOf(mode)),
    filter: filterModes.indexOf(sampler.filter),
    mipFilter: filterModes.indexOf(sampler.mipFilter),
    flags: flags.reduce((all: number, bit) => all | bit, 0),
  };
  return encodeStructs(samplerStruct, [described]);
}

export class GpuStorage implements Storage {
  private readonly resource: object;
  private readonly levels: number;
  private firstArray = 0n;

  constructor(
    private readonly driver: Driver,
    private readonly scope: Scope,
    private readonly stored: Texture,
    isSurface: boolean,
    place: Placement | ((bytes: number) => Memory),
  ) {
    // An array of blocks ends sooner than the texture that is viewed in it.
    const blocks = levelElements(stored, 0).slice(0, 2);
    this.levels = stored.blockView ? Math.min(stored.levels, levelCount(blocks)) : stored.levels;
    const isArray = stored.resource === 'array' || stored.resource === 'mipmapped';
    const members = isArray ? { handle: this.storeInArrays(isSurface) } : this.storeInMemory(place);
    this.resource = { type: resourceKinds.indexOf(stored.resource), ...members };
  }

  texture(texture: Texture): Handle {
    const resource = encodeStructs(resourceStruct, [this.resource]);
    const object = this.driver.make('cuTexObjectCreate', resource, describeSampler(texture), this.describeView());
    return { object, free: () => this.driver.attempt('cuTexObjectDestroy', object) };
  }

  surface(): Handle {
    const object = this.driver.make('cuSurfObjectCreate', encodeStructs(resourceStruct, [{ handle: this.firstArray }]));
    return { object, free: () => this.driver.attempt('cuSurfObjectDestroy', object) };
  }

  read(): Uint8Array {
    const bytes = new Uint8Array(levelBytes(this.stored, 0));
    this.copy({ type: memoryTypes.array, array: this.firstArray }, this.onHost(bytes, 0), 0);
    return bytes;
  }

  free(): void {
    this.scope.free();
  }

  private storeInMemory(place: Placement | ((bytes: number) => Memory)): object {
    const { size, format, data, resource } = this.stored;
    const rowBytes = size[0] * elementBytes(format);
    const pitch = typeof place === 'function' ? alignUp(rowBytes, safePitchAlignment) : place.pitch;
    const { address } = typeof place === 'function' ? this.scope.own(place(pitch * size[1])) : place;
    if (typeof place === 'function') {
      if (resource === 'linear') this.driver.call('cuMemcpyHtoD_v2', address, data[0], rowBytes);
      else this.copy(this.onHost(data[0]!, 0), { type: memoryTypes.device, device: address, pitch, rows: size[1] }, 0);
    }
    const extent = resource === 'linear' ? { width: rowBytes } : { width: size[0], height: size[1], pitch };
    return { handle: address, ...storedFormat(this.stored), ...extent };
  }

  private storeInArrays(isSurface: boolean): bigint {
    const { driver, stored } = this;
    const flags =
      (stored.shape.endsWith('Layered') ? arrayFlags.layered : 0) |
      (isCubemap(stored.shape) ? arrayFlags.cubemap : 0) |
      (isSurface ? arrayFlags.surface : 0);
    const extent = extentOf(stored, stored.blockView ? levelElements(stored, 0) : stored.size);
    const description = encodeStructs(arrayStruct, [{ extent, ...storedFormat(stored), flags }]);
    const mipmapped = stored.resource === 'mipmapped';
    const handle = mipmapped
      ? driver.make('cuMipmappedArrayCreate', description, this.levels)
      : driver.make('cuArray3DCreate_v2', description);
    this.scope.own({ free: () => driver.attempt(mipmapped ? 'cuMipmappedArrayDestroy' : 'cuArrayDestroy', handle) });
    for (let level = this.levels - 1; level >= 0; level--) {
      this.firstArray = mipmapped ? driver.make('cuMipmappedArrayGetLevel', handle, level) : handle;
      this.copy(this.onHost(stored.data[level]!, level), { type: memoryTypes.array, array: this.firstArray }, level);
    }
    return handle;
  }

  private onHost(bytes: Uint8Array, level: number): object {
    const [width, rows] = levelElements(this.stored, level);
    const host = koffi.address(bytes.buffer) + BigInt(bytes.byteOffset);
    return { type: memoryTypes.host, host, pitch: width * elementBytes(this.stored.format), rows };
  }

  private copy(from: object, to: object, level: number): void {
    const { stored } = this;
    const [width, height, depth] = stored.blockView
      ? levelSize({ shape: stored.shape, size: levelElements(stored, 0) }, level)
      : levelElements(stored, level);
    const extent = [width * elementBytes(stored.format), height, depth];
    this.driver.call('cuMemcpy3D_v2', encodeStructs(copyStruct, [{ from, to, extent }]));
  }

  private describeView(): Uint8Array | null {
    const { stored } = this;
    if (!stored.blockView || !isBlockType(stored.format.type)) return null;
    const view = {
      format: viewFormats[stored.format.type],
      extent: extentOf(stored, stored.size),
      lastLevel: this.levels - 1,
      lastLayer: stored.shape.endsWith('Layered') ? stored.size[2] - 1 : 0,
    };
    return encodeStructs(viewStruct, [view]);
  }
}
