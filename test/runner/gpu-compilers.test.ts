// NVRTC needs no GPU, so all the device code that we generate is compiled here too.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { fetchFunctions } from '../../model/fetch-functions';
import { Builder, deviceCompilers } from '../../native/gpu/builder';
import { watchStores } from '../../native/gpu/watch-stores';
import { lacks, toolsFolder } from '../tools';
import { file, kernelOf, sourceOf } from './launches';

const cudaPath = path.join(toolsFolder, 'nvrtc');
const builderFor = (driverVersion: number, architecture = 90) => new Builder({ cudaPath }, driverVersion, architecture);
const copy = sourceOf(kernelOf('out[x] = tex2D<float>(t, x, y);'));

function callOf(name: string) {
  const { variant, axes, shape } = fetchFunctions.get(name)!;
  const isSurface = variant.startsWith('surface');
  const layer = shape.endsWith('Layered') || (isSurface && shape === 'cubemap') ? ['y'] : [];
  const gradient = ['0.5f', 'float2{}', 'float4{}'][axes - 1];
  const more = variant === 'lod' ? ['1'] : variant === 'grad' ? [gradient, gradient] : [];
  const rest = ['t', ...Array(axes).fill('x'), ...layer, ...more].join(', ');
  return variant === 'surfaceWrite'
    ? `${name}(v, ${rest});`
    : `v.x += ${name}<float4>(${rest}).y; ${name}(&v, ${rest});`;
}

describe.skipIf(lacks('NVRTC', existsSync(cudaPath)))('device code', () => {
  test('compiles for every fetch function, with and without instrumentation', () => {
    const source = sourceOf(
      kernelOf(`float4 v = {}; ${[...fetchFunctions.keys()].map(callOf).join('\n')} out[x] = v.x;`),
    );
    const builder = builderFor(99000);
    const { compiler, kernel, support } = builder.build(source, [], true);
    expect(compiler).toMatch(/^NVRTC/);
    expect(kernel.ptx.match(/call\S*\s+texelscope_record/g)).toHaveLength(source.sites.length);
    expect(support?.ptx).toContain('texelscope_stored');
    expect(builder.build(source, [], false).kernel.ptx).not.toContain('texelscope');
  });

  test('needs no toolkit for the usual headers', () => {
    const headers = [
      'cmath',
      'cstdint',
      'cstdio',
      'cassert',
      'cuda_runtime.h',
      'cuda_fp16.h',
      'cooperative_groups.h',
      'math_constants.h',
    ];
    const code = `${headers.map((header) => `#include <${header}>\n`).join('')} namespace n { __constant__ std::uint32_t gain; }
      ${kernelOf(`cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync();
      assert(x < INT_MAX); printf("%d", x); out[x] = __half2float(__float2half(std::floor(CUDART_PI_F))) * n::gain;`)}`;
    const { compiler, kernel } = builderFor(99000).build(sourceOf(code), ['n::gain'], true);
    expect([compiler, kernel.loweredNames]).toEqual([expect.stringMatching(/^NVRTC/), ['_Z1kyPf', '_ZN1n4gainE']]);
  });

  test("reports an error at the user's line", () => {
    const messages = [expect.objectContaining({ at: { file, line: 4, column: 1 } })];
    expect(() => builderFor(99000).build(sourceOf(kernelOf('\nout[x] = missing;')), [], true)).toThrow(
      expect.objectContaining({ messages }),
    );
  });

  test('holds the recorder itself where the driver is a minor version too old to link it', () => {
    const [nvrtc] = deviceCompilers({ cudaPath }, 'nvrtc');
    const newer = Object.assign(nvrtc!, { version: nvrtc!.version + 10 });
    const builder = new Builder({ cudaPath }, newer.version - 10, 90, () => [newer]);
    const { kernel, support } = builder.build(copy, [], true);
    expect([support, kernel.isPtx]).toEqual([undefined, false]);
    expect(kernel.ptx).toMatch(/^\.(visible \.)?const .* texelscope_tracer/m);
  });

  test('is refused where the driver is a major version older than every compiler', () => {
    expect(() => builderFor(10020)).toThrow(/driver supports CUDA 10\.2, .*NVRTC.* Update the driver/);
  });

  test('is left as PTX for a GPU that is newer than NVRTC', () => {
    expect(builderFor(99000, 990).build(copy, [], false).kernel.isPtx).toBe(true);
  });
});

test('watches global stores only, under their own guards', () => {
  const ptx = [
    '.address_size 64',
    '@%p1 st.global.v2.f32 [%rd4+-8], {%f1, %f2};',
    'st.shared.f32 [%r1], %f1;',
    'atom.global.add.u32 %r2, [%rd5], 1;',
  ];
  expect(watchStores(ptx.join('\n')).match(/%rd\d, -?\d|bytes\], \d+|(@%p1 )?call/g)).toEqual([
    '%rd4, -8',
    'bytes], 8',
    '@%p1 call',
    '%rd5, 0',
    'bytes], 4',
    'call',
  ]);
});
