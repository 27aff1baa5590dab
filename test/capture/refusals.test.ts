import { expect, it } from 'vitest';
import { causeOf } from '../../native/capture/refusals';
import { address, h100, linearResource, refusedTexture, zeroedSampler } from './simulation';

const pitched = (width, pitch) => ({ ...linearResource(address(0), 0), type: 3, width, height: 2, pitch });
const level = (code, channels, side = 8) => ({
  array: 1,
  extent: [side, side, 0],
  format: { code, channels },
  flags: 0,
});
const array = (code, channels) => ({ ...linearResource(1, 0), type: 0, levels: [level(code, channels)] });
const runtime = (changes, switches = {}) => ({
  ...zeroedSampler,
  ...changes,
  switches: {
    readMode: 0,
    sRGB: 0,
    normalizedCoords: 0,
    disableTrilinearOptimization: 0,
    seamlessCubemap: 0,
    ...switches,
  },
});
const bc1View = (side) => ({ format: 0x19, size: [side, side, 0], levels: [0, 0], layers: [0, 0] });
const refusedArray = (format, extent = [8, 8, 0], flags = 0) => ({
  kind: 'array',
  given: { extent, format, flags },
  device: h100,
});

it.each([
  [refusedTexture(pitched(25, 100)), 'pitch 100 is not a multiple of 32'],
  [refusedTexture(pitched(200000, 800000)), "the width of 200000 is over this device's limit of 131072"],
  [refusedTexture(linearResource(0, 0)), 'the pointer is null'],
  [refusedTexture(array(0x01, 1), runtime({ filter: 1 })), '8-bit unsigned integer data is read as integers'],
  [refusedTexture(array(0x03, 1), runtime({}, { readMode: 1 })), 'reads only 8- and 16-bit integers'],
  [refusedTexture(array(0x20, 1), runtime({ address: [1, 1, 32767] })), '`addressMode[2]` is 32767'],
  [refusedTexture(array(0x03, 2), zeroedSampler, bc1View(8)), 'the view must be 32 across, not 8'],
  [refusedTexture(array(0x03, 4), zeroedSampler, bc1View(32)), 'needs an array of uint2'],
  [refusedTexture({ ...linearResource(1, 0), type: 0 }), '`resType` names an array'],
  [refusedArray({ kind: 3, bits: [0, 0, 0, 0] }), 'such as float3 or double'],
  [refusedArray({ kind: 2, bits: [32, 32, 32, 0] }), '1, 2 or 4 channels, not 3'],
  [refusedArray({ code: 0x20, channels: 1 }, [200000, 2, 0]), 'the width of 200000'],
  [refusedArray({ code: 0x20, channels: 1 }, [8, 8, 1], 4), "a cubemap's faces, 6 to a layer, and is 1"],
  [refusedArray({ code: 0x20, channels: 1 }, [8, 8, 0], 1), 'the depth counts the layers'],
  [refusedArray({ code: 0, channels: 1 }), '`format` was left 0'],
  [refusedArray({ kind: 32767, bits: [8, 0, 0, 0] }), '`desc.f` is 32767'],
  [{ ...refusedTexture(pitched(25, 128)), status: 700 }, 'an earlier kernel faulted'],
  [{ ...refusedTexture(pitched(25, 128)), status: 2 }, 'no room for another object'],
  [{ kind: 'level', given: { level: 2, levels: [level(3, 2, 2), level(3, 2, 1)] } }, 'levels 0 to 1, and no level 2'],
])('names cause %#', (call, reason) => {
  expect(causeOf(call)?.reason).toContain(reason);
});

it('makes up no cause for a sound texture', () => {
  expect(causeOf(refusedTexture(array(0x01, 4), runtime({ filter: 1 }, { readMode: 1 })))).toBeUndefined();
});
