import { expect, it } from 'vitest';
import { originOf } from '../../model/launch';
import { applyOverrides, staleOverrides } from '../../server/kernel/overrides';
import { creation, planOf, position, valuesAt } from './plans';

function expectValues(fixture: string, expected: Record<string, unknown>) {
  const { launch } = planOf(fixture);
  expect(valuesAt(launch, Object.keys(expected))).toEqual(expected);
  return launch;
}

const scale = `__global__ void scale(float *out, cudaTextureObject_t image, int width, int height, float gain) {
  ${position}
  if (x < width && y < height) out[y * width + x] = gain * tex2D<float>(image, x + 0.5f, y + 0.5f);
}`;
const scaleProgram = (sizes: string) => `${scale}
int main() {
  ${sizes}
  ${creation('image', 'float', 'w, h', 'filterMode = cudaFilterModeLinear; addressMode[1] = cudaAddressModeBorder;')}
  float *out;
  cudaMalloc(&out, w * h * sizeof(float));
  dim3 block(8, 4);
  scale<<<dim3((w + 7) / 8, (h + 3) / 4), block>>>(out, image, w, h, 1.5f);
}`;
const known = scaleProgram('int w = 50, h = 30;');

it('takes what the host code gives, and says where it stands', () => {
  const launch = expectValues(known, {
    grid: [7, 8, 1],
    block: [8, 4, 1],
    'arguments.gain': 1.5,
    'buffers.out.size': [50, 30, 1],
    'textures.image.size': [50, 30, 1],
    'textures.image.sampler.filter': 'linear',
    'textures.image.sampler.address': ['wrap', 'border', 'wrap'],
  });
  const { kind, at } = originOf(launch, 'textures.image.sampler.filter');
  expect([kind, known.split('\n')[at!.line - 1]]).toEqual(['inferred', expect.stringContaining('FilterModeLinear')]);
  expect(originOf(launch, 'textures.image.data').kind).toBe('default');
});

it('gives sizes that come from a file one value everywhere', () => {
  const launch = expectValues(scaleProgram('int w, h; loadImage("a.pgm", &w, &h);'), {
    grid: [16, 32, 1],
    'arguments.width': 128,
    'buffers.out.size': [128, 128, 1],
    'textures.image.size': [128, 128, 1],
  });
  const kinds = ['grid', 'block', 'arguments.width', 'arguments.gain'].map((path) => originOf(launch, path).kind);
  expect(kinds).toEqual(['default', 'inferred', 'default', 'inferred']);
});

it('makes up a launch that suits a kernel that has none', () => {
  const kernel = `__global__ void k(uchar4 *out, size_t pitch, int cols, int rows, int radius, cudaTextureObject_t t) {
    ${position}
    if (x >= cols || y >= rows) return;
    float4 v = tex2D<float4>(t, (x + 0.5f) / cols, (y + 0.5f) / rows);
    ((uchar4 *)((char *)out + y * pitch))[x] = make_uchar4(v.x, v.y, v.z, radius);
  }`;
  expectValues(kernel, {
    grid: [8, 8, 1],
    block: [16, 16, 1],
    'arguments.pitch': 512,
    'arguments.radius': 2,
    'buffers.out.size': [128, 128, 1],
    'textures.t.format': { type: 'f32', channels: 4 },
    'textures.t.sampler.filter': 'linear',
    'textures.t.sampler.normalizedCoords': true,
  });
  expect(planOf(kernel).notes).toEqual([expect.stringContaining('No launch of k')]);
});

it('fills structs, vectors, constants and dynamic shared memory', () => {
  const program = `
    struct Scene { float2 shift; cudaTextureObject_t sky; float *out; };
    __constant__ float weights[3], blur[4], viewMatrix[9];
    __constant__ int kept = 7;
    __global__ void k(Scene scene, cudaTextureObject_t ground) {
      extern __shared__ float tile[];
      *scene.out = tex2D<float>(scene.sky, weights[0], blur[0]) + tex2D<int>(ground, kept, viewMatrix[0]) + tile[0];
    }
    int main() {
      ${creation('a', 'float', '8, 4')} ${creation('b', 'int', '2, 2')}
      Scene scene = {{0.25f, -1}, a};
      cudaMalloc(&scene.out, 40);
      float given[3] = {1, 2, 1};
      cudaMemcpyToSymbol(weights, given, sizeof(given));
      k<<<1, 10, 10 * sizeof(float)>>>(scene, b);
    }`;
  expectValues(program, {
    sharedBytes: 40,
    'arguments.scene.shift': [0.25, -1],
    'symbols.weights.1': 2,
    'buffers.scene.out.size': [10, 1, 1],
    'textures.scene.sky.size': [8, 4, 1],
    'textures.ground.format.type': 's32',
  });
  expectValues(program.replace('int main', 'int helper'), {
    'symbols.blur.3': 0.25,
    'symbols.viewMatrix.4': 1,
    'symbols.viewMatrix.5': 0,
  });
});

it('gives an array of handles its textures', () => {
  const { launch } = planOf(`
    __global__ void k(float *o, cudaTextureObject_t *all) { *o = tex2D<float>(all[threadIdx.x], 0, 0); }
    int main() {
      ${creation('a', 'float', '8, 4')} ${creation('b', 'float', '2, 2')}
      cudaTextureObject_t both[2] = {a, b}, *all;
      cudaMalloc(&all, sizeof(both));
      cudaMemcpy(all, both, sizeof(both), cudaMemcpyHostToDevice);
      k<<<1, 2>>>(new float, all);
    }`);
  expect(launch.textures.map(({ name, size }) => `${name} ${size}`)).toEqual(['all.0 8,4,1', 'all.1 2,2,1']);
});

it('offers the instantiations that are launched, and takes any other', () => {
  const program = `
    namespace n { enum Edge { skip, keep }; }
    template <class T, n::Edge edge, bool fast = true> __global__ void k(T *o, cudaTextureObject_t t) { *o = tex1D<T>(t, edge); }
    void run(float *f, int2 *i, cudaTextureObject_t t) { k<float, n::keep><<<1, 4>>>(f, t); k<int2, n::skip, false><<<1, 8>>>(i, t); }`;
  const { instantiations } = planOf(program);
  expect(instantiations).toEqual(['k<float, (n::Edge)1, true>', 'k<int2, (n::Edge)0, false>']);
  const { launch } = planOf(program, { instantiation: instantiations[1] });
  expect([launch.block[0], launch.buffers[0]]).toMatchObject([8, { type: 's32', channels: 2 }]);
  const other = planOf(program, { instantiation: 'k<uchar4, n::keep>' });
  expect(other.source.kernel).toBe('k<uchar4, n::keep>');
  expect([other.launch.buffers[0], other.launch.textures[0]!.format]).toMatchObject([
    { type: 'u8', channels: 4 },
    { type: 'u8', channels: 4 },
  ]);
});

it('reads a reference as it stood at the launch', () => {
  expectValues(
    `texture<unsigned char, 2, cudaReadModeNormalizedFloat> photo;
     __global__ void k(float *o) { *o = tex2D(photo, 0, 0); }
     int main() {
       cudaArray_t array;
       cudaMallocArray(&array, &photo.channelDesc, 20, 10);
       cudaBindTextureToArray(photo, array);
       photo.filterMode = cudaFilterModeLinear;
       k<<<1, 1>>>(nullptr);
     }`,
    {
      'textures.photo.size': [20, 10, 1],
      'textures.photo.sampler.read': 'normalized',
      'textures.photo.sampler.filter': 'linear',
      'textures.photo.sampler.address.0': 'clamp',
    },
  );
});

it('is plain JSON', () => {
  const plan = planOf(known);
  expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
});

it('lets the other sizes follow one that the user changes', () => {
  const { launch, linkedSizes } = planOf(known);
  const paths = ['grid', 'arguments.width', 'buffers.out.size', 'textures.image.size'];
  const changed = (overrides: Record<string, unknown>) =>
    Object.values(valuesAt(applyOverrides(launch, overrides, linkedSizes), paths));
  expect(changed({ 'textures.image.size': [100, 60, 1] })).toEqual([[14, 16, 1], 100, [100, 60, 1], [100, 60, 1]]);
  expect(changed({ 'arguments.width': 100, 'textures.image.size.0': 5 })).toEqual([
    [14, 8, 1],
    100,
    [100, 30, 1],
    [5, 30, 1],
  ]);
  expect(changed({ block: [4, 4, 1] })[0]).toEqual([14, 8, 1]);
});

it("marks overrides as the user's, passes over stale ones and refuses impossible ones", () => {
  const { launch } = planOf(known);
  const overrides = { 'arguments.gain': 3, 'arguments.renamed': 1, 'arguments.width': [1, 2] };
  expect(originOf(applyOverrides(launch, overrides), 'arguments.gain').kind).toBe('user');
  expect(staleOverrides(launch, overrides)).toEqual(['arguments.renamed', 'arguments.width']);
  expect(() => applyOverrides(launch, { 'textures.image.sampler.filter': 'cubic' })).toThrow(/filter.*"point"/);
  expect(() => applyOverrides(launch, { '__proto__.x': 1 })).toThrow('not a setting');
});

it('takes the first turn of a host loop that works in chunks', () => {
  const program = `__global__ void k(float *out, cudaTextureObject_t t, int rows, int raysPerPixel, float pixelWidth) {
    ${position}
    if (y < rows) out[x] = tex2D<float>(t, x * pixelWidth, y * raysPerPixel);
  }
  void run(float *out, cudaTextureObject_t t, int total, int done, int raysPerPixel, float pixelWidth) {
    k<<<dim3(1, (total - done + 7) / 8), dim3(8, 8)>>>(out, t, total - done, raysPerPixel, pixelWidth);
  }`;
  expectValues(program, {
    grid: [1, 16, 1],
    'arguments.rows': 128,
    'arguments.raysPerPixel': 1,
    'arguments.pixelWidth': 1,
  });
});

it('says which values it cannot give', () => {
  const { notes, launch } = planOf(`typedef float (*Shade)(float);
    __global__ void k(cudaTextureObject_t t, Shade shade, other::Camera camera, other::State *states) { tex1D<float>(t, 0); }`);
  expect(notes.slice(0, 2)).toEqual([
    expect.stringMatching(/^shade is null/),
    expect.stringMatching(/^camera is all zeros/),
  ]);
  expect(launch.buffers).toMatchObject([{ name: 'states', data: { pattern: 'zeros' } }]);
});

it('gives an unknown argument that picks an element the first one', () => {
  const program = `__constant__ int widths[8];
    __global__ void k(cudaTextureObject_t t, int octave) { tex1D<float>(t, widths[octave]); }
    void run(cudaTextureObject_t t, int count) { k<<<1, 1>>>(t, count - 1); }`;
  expectValues(program, { 'arguments.octave': 0 });
});

it('names the switch that hides the kernels of a file', () => {
  expect(() => planOf(`#if WITH_CUDA\n${scale}\n#endif`)).toThrow('depends on `#if WITH_CUDA`');
});
