import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { DeviceSource, Launch, Value } from '../../model/launch';
import { bufferOf, floatsOf, handle, kernelOf, launchOf, pointer, scalar, sourceOf, textureOf } from './launches';
import { onEachExecutor } from './executors';

const oneBlock = (threads: number, more: Partial<Launch> = {}, values?: Value[]) =>
  launchOf({ grid: [1, 1, 1], block: [threads, 1, 1], buffers: [bufferOf(threads)], ...more }, values);
const struct = (...values: Value[]): Value => ({
  kind: 'struct',
  fields: values.map((value, i) => ({ name: `f${i}`, value })),
});
const sequence = (length: number, at: (i: number) => number) => Array.from({ length }, (_, i) => at(i));

onEachExecutor((runner, backend) => {
  const run = (code: string, launch: Launch, more?: Partial<DeviceSource>) =>
    runner.run({ source: sourceOf(code, more), launch, backend });
  const output = async (...args: Parameters<typeof run>) => floatsOf(runner, (await run(...args)).id);

  test('shares static and dynamic memory across a barrier', async () => {
    const code = kernelOf(`__shared__ float first[64];
      extern __shared__ __align__(8) float second[];
      if (x >= 60) return;
      first[x] = tex2D<float>(t, x % 8, x / 8);
      __syncthreads();
      second[x] = first[59 - x];
      out[x] = __syncthreads_count(x < 7) * 100;
      out[x] += second[(x + 1) % 60];`);
    expect(await output(code, oneBlock(64, { sharedBytes: 256 }))).toEqual(
      sequence(64, (x) => (x < 60 ? 759 - ((x + 1) % 60) : 0)),
    );
  });

  test('has warp intrinsics, atomics and cooperative groups', async () => {
    const code = `#include <cooperative_groups.h>
      namespace cg = cooperative_groups;
      ${kernelOf(`auto tile = cg::tiled_partition<16>(cg::this_thread_block());
      float sum = tex2D<float>(t, x % 8, x / 8);
      for (int by = 8; by > 0; by /= 2) sum += tile.shfl_down(sum, by);
      if (tile.thread_rank() == 0) atomicAdd(out + x / 32, sum);
      unsigned odd = __ballot_sync(~0u, x & 1);
      int other = __shfl_xor_sync(~0u, x, 5) + __shfl_up_sync(~0u, x, 2) + __shfl_sync(~0u, x, 3, 8);
      cg::sync(cg::this_thread_block());
      if (x == 41) out[2] = other, out[3] = odd == 0xaaaaaaaa;`)}`;
    expect((await output(code, oneBlock(64))).slice(0, 4)).toEqual([496, 1520, 44 + 39 + 43, 1]);
  });

  test('has the warp intrinsics of old GPUs, directed rounding and a twice declared shared array', async () => {
    const statements = `pool[x] = __shfl_xor(x, 1) + __popc(__ballot(x < 3)) + __dp4a(-1, x, 0);
      out[x] = x < 2 ? pool[x] + tex2D<float>(t, 0, 0) : x == 2 ? __fmul_ru(4097, 4097 + out[x]) : __fmul_rz(-4099, 4097 + out[x]);`;
    const code = `extern __shared__ float pool[];\nextern __shared__ float pool[];\n${kernelOf(statements)}`;
    expect(await output(code, oneBlock(4, { sharedBytes: 16 }))).toEqual([4, 2, 4097 * 4097 + 1, -4099 * 4097 + 1]);
  });

  test('lays out structs, and finds handles in them, in arrays and in constant memory', async () => {
    const code = `struct Scene { char tag; float4 tint; cudaTextureObject_t image; double gain; float* out; };
      namespace lib { __constant__ cudaTextureObject_t fixed; static __constant__ float taps[4]; }
      __device__ int launches = 5;
      namespace {
      template <class T, int n> __global__ void k(Scene scene, uchar3 bytes, const cudaTextureObject_t* more, const double* wide) {
        scene.out[0] = scene.tag + scene.tint.w * scene.gain + bytes.z + n + ++launches;
        scene.out[1] = tex2D<T>(scene.image, 1, 0) + tex2D<T>(lib::fixed, 1, 0) * 10 + tex2D<T>(more[1], 2, 0) * 100;
        scene.out[2] = lib::taps[bytes.x] + wide[4];
      } }`;
    const scene = struct(
      scalar('s8', -1),
      { kind: 'vector', type: 'f32', values: [0, 0, 0, 4] },
      handle('ones'),
      scalar('f64', 0.5),
      pointer(),
    );
    const launch = oneBlock(
      1,
      {
        textures: [textureOf(), textureOf({ name: 'ones', data: { kind: 'pattern', pattern: 'ones' } })],
        buffers: [
          bufferOf(3),
          bufferOf(2, 1, {
            name: 'more',
            type: 'u64',
            data: { kind: 'value', value: { kind: 'array', items: [handle('ones'), handle()] } },
          }),
          bufferOf(8, 1, { name: 'wide', type: 'f64', data: { kind: 'pattern', pattern: 'index' } }),
        ],
        symbols: [
          { name: 'lib::fixed', value: handle() },
          { name: 'lib::taps', value: { kind: 'array', items: [scalar('f32', 1), scalar('f32', 0.25)] } },
        ],
      },
      [scene, { kind: 'vector', type: 'u8', values: [1, 2, 30] }, pointer('more'), pointer('wide')],
    );
    for (let again = 0; again < 2; again++)
      expect(await output(code, launch, { kernel: 'k<float, 100>' })).toEqual([137, 211, 4.25]);
  });

  test('has the video instructions, complex numbers and reductions over a tile', async () => {
    const code = `#include <cooperative_groups.h>
      #include <cooperative_groups/reduce.h>
      #include <cuComplex.h>
      namespace cg = cooperative_groups;
      ${kernelOf(`const unsigned a = 0x80ff0105 + x / 4, b = 0x7f02fe03;
      const unsigned words[] = {__vaddus4(a, b), __vsubss4(a, b), __vavgs4(a, b), __vabsdiffu2(a, b) ^ __vcmpgts4(a, b)};
      out[x] = words[x] >> 16; out[4 + x] = words[x] & 0xffff;
      out[8] = cg::reduce(cg::tiled_partition<4>(cg::this_thread_block()), x, cg::plus<int>());
      out[9] = cuCimagf(cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, cg::this_grid().size())));`)}`;
    const launch = oneBlock(4, { buffers: [bufferOf(10)] });
    expect(await output(code, launch)).toEqual([0xffff, 0x80fd, 0xff01, 0x1fd, 0xff08, 0x302, 0xff04, 0x301, 6, 10]);
  });

  test('has scans over a tile, and both kinds of 16-bit float', async () => {
    const code = `#include <cooperative_groups.h>
      #include <cooperative_groups/scan.h>
      #include <cuda_bf16.h>
      #include <cuda_fp16.h>
      namespace cg = cooperative_groups;
      ${kernelOf(`const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
      out[x] = cg::inclusive_scan(tile, x + 1) * 100 + cg::exclusive_scan(tile, x + 1);
      out[4 + x] = __high2float(__hmul2(__float2bfloat162_rn(257 + x), __floats2bfloat162_rn(0, 2)));
      out[8 + x] = __low2float(__hmax2(h2floor(__half2half2(__float2half(x - 0.5f))), __float2half2_rn(0)));`)}`;
    const launch = oneBlock(4, { buffers: [bufferOf(12)] });
    expect(await output(code, launch)).toEqual([100, 301, 603, 1006, 512, 516, 520, 520, 0, 0, 1, 2]);
  });

  test('has a stack for a kernel that recurses, also after one that needs none', async () => {
    await output(kernelOf('out[0] = tex2D<float>(t, 0, 0);'), oneBlock(1));
    const code = `__device__ float walk(cudaTextureObject_t t, int n) { return n ? walk(t, n - 1) * 2 + tex2D<float>(t, n, 0) : 0; }
      ${kernelOf('out[0] = walk(t, 3 + x);')}`;
    expect(await output(code, oneBlock(1))).toEqual([11]);
  });

  test('translates the handles of a capture', async () => {
    const launch = oneBlock(2, { textures: [textureOf({ handles: { texture: 77 } })] }, [scalar('u64', 77), pointer()]);
    expect(await output(kernelOf('out[x] = tex2D<float>(t, x, 1);'), launch)).toEqual([8, 9]);
  });

  test('reads a texture that lies in a buffer', async () => {
    const buffers = [bufferOf(2), bufferOf(256, 1, { name: 'rows', data: { kind: 'pattern', pattern: 'index' } })];
    const texture = textureOf({
      resource: 'pitch2D',
      size: [3, 2, 1],
      data: { kind: 'buffer', name: 'rows', offset: 512, pitch: 64 },
    });
    expect(
      await output(kernelOf('out[x] = tex2D<float>(t, 2, x);'), oneBlock(2, { buffers, textures: [texture] })),
    ).toEqual([130, 146]);
  });

  test('reads and writes surfaces', async () => {
    const code = `__global__ void k(cudaSurfaceObject_t s, cudaTextureObject_t t) {
      uchar4 old;
      surf2DLayeredread(&old, s, threadIdx.x * 4, 1, 0);
      surf2DLayeredwrite(make_uchar4(old.x, tex2D<float>(t, threadIdx.x, 2), 3, 4), s, threadIdx.x * 4, 0, 1);
      surf2DLayeredwrite(old, s, 400, 0, 0, cudaBoundaryModeZero);
    }`;
    const bytes = Uint8Array.from(sequence(32, (i) => i));
    const target = textureOf({
      name: 's',
      shape: '2DLayered',
      size: [2, 2, 2],
      format: { type: 'u8', channels: 4 },
      data: { kind: 'bytes', bytes },
    });
    const summary = await run(
      code,
      oneBlock(2, { textures: [textureOf(), target] }, [{ kind: 'surface', name: 's' }, handle()]),
    );
    const surface = { kind: 'surface', name: 's' } as const;
    expect(summary).toMatchObject({
      fetches: 2,
      outputs: [surface],
      sites: [{ fetches: 2 }, { outOfRange: 0 }, {}, { outOfRange: 2 }],
    });
    expect([...(await runner.ask(summary.id, 'bytes', [surface, 16, 9]))]).toEqual([8, 16, 3, 4, 12, 17, 3, 4, 24]);
    expect((await runner.ask(summary.id, 'writer', [surface, [1, 0, 1]]))?.thread).toEqual([1, 0, 0]);
  });

  test('narrows a fetch to its type', async () => {
    const texture = textureOf({
      format: { type: 's8', channels: 2 },
      size: [1, 1, 1],
      data: { kind: 'bytes', bytes: Uint8Array.of(255, 7) },
    });
    const { id } = await run(
      kernelOf('char2 c = tex2D<char2>(t, 0, 0); out[0] = c.x * c.y;'),
      oneBlock(1, { textures: [texture] }),
    );
    expect(await floatsOf(runner, id)).toEqual([-7]);
    expect((await runner.ask(id, 'fetches', [{}, 0, 1])).fetches).toMatchObject([{ value: [-1, 7], disagrees: false }]);
  });

  test('has standard headers, halves, defines and printf', async () => {
    const code = `#include <cmath>\n#include <cstdint>\n#include <cfloat>\n#include <cassert>\n#include <cstdio>
      #include <cuda_runtime.h>\n#include <cuda_fp16.h>\n#include <math_constants.h>
      ${kernelOf(`std::uint8_t wrapped = GAIN + 255;
      assert(wrapped == 2);
      out[0] = __half2float(__float2half(1 / 3.0f) * __float2half(2)) + min(std::floor(CUDART_PI_F), FLT_MAX);
      printf("texel %g\\n", tex2D<float>(t, 3, 1));`)}`;
    const { id, printed } = await run(code, oneBlock(1), { defines: ['GAIN=3'] });
    expect(printed).toBe('texel 11\n');
    expect(await floatsOf(runner, id)).toEqual([3.66650390625]);
  });

  test("runs code that needs the host's headers", async () => {
    const code = `#include <limits>\n#include <array>
      ${kernelOf('std::array<float, 2> pair{tex2D<float>(t, 2, 0), 0}; out[0] = pair[0] + std::numeric_limits<short>::max() + offset;').replace('__global__', 'static __constant__ float offset; static __global__')}`;
    const summary = await run(code, oneBlock(1, { symbols: [{ name: 'offset', value: scalar('f32', 1) }] }));
    expect(await floatsOf(runner, summary.id)).toEqual([32770]);
    expect(summary.compiler.startsWith('nvcc')).toBe(backend === 'gpu');
  });

  test('sees a saved header and a changed data file', async () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'project $(x) '));
    const data = { kind: 'file', path: path.join(folder, 'texels.raw') } as const;
    const launch = oneBlock(1, { textures: [textureOf({ size: [1, 1, 1], data })] });
    for (const value of [1, 2]) {
      writeFileSync(path.join(folder, 'gain.h'), `#define GAIN ${value}`);
      writeFileSync(data.path, Float32Array.of(value * 10));
      for (const name of ['gain.h', 'texels.raw']) utimesSync(path.join(folder, name), value, value);
      const code = `#include "gain.h"\n${kernelOf('out[0] = tex2D<float>(t, 0, 0) + GAIN;')}`;
      expect(await output(code, launch, { includePaths: [folder] })).toEqual([value * 11]);
    }
    rmSync(folder, { recursive: true });
  });
});
