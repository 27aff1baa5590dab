import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('missing-half-texel');

test('faulty: a stencil in a macro', () => {
  const found = faultsOf(`
    #define AT(dx, dy) tex2D<float>(heat, ⟨x + (dx), y + (dy) → x + (dx) + 0.5f, y + (dy) + 0.5f⟩)
    __global__ void diffuse(cudaTextureObject_t heat, float *next, int width) {
        const int x = column(), y = row();
        next[y * width + x] = 0.25f * (AT(-1, 0) + AT(1, 0) + AT(0, -1) + AT(0, 1));
    }
    int main() {
        Texture heat(resourceOf(arrayOf<float>(64, 64)), clamped(cudaFilterModeLinear));
        diffuse<<<dim3(4, 4), dim3(16, 16)>>>(heat, deviceBuffer<float>(64 * 64), 64);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 AT(-1, 0)
    warning main.cu:5 AT(1, 0)
    warning main.cu:5 AT(0, -1)
    warning main.cu:5 AT(0, 1)"
  `);
});

test('faulty: only the slice of a volume', () => {
  const found = faultsOf(`
    __global__ void project(cudaTextureObject_t density, float *image, int side) {
        float u = column() + 0.5f, v = row() + 0.5f, sum = 0;
        for (int slice = 0; slice < side; ++slice) sum += tex3D<float>(density, u, v, ⟨slice → slice + 0.5f⟩);
        image[row() * side + column()] = sum;
    }
    int main() {
        Texture density(resourceOf(arrayOf<float>(32, 32, 32)), clamped(cudaFilterModeLinear));
        project<<<dim3(2, 2), dim3(16, 16)>>>(density, deviceBuffer<float>(32 * 32), 32);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 tex3D<float>(density, u, v, slice)
      unsafe fix:
        for (int slice = 0; slice < side; ++slice) sum += tex3D<float>(density, u, v, slice + 0.5f);"
  `);
});

test('faulty: a handle in constant memory, read by a device helper', () => {
  const found = faultsOf(`
    __constant__ cudaTextureObject_t c_depth;
    __device__ float depthAt(int2 p) { return tex2D<float>(c_depth, ⟨(float)p.x, (float)p.y → p.x + 0.5f, p.y + 0.5f⟩); }
    __global__ void copyDepth(float *out, int width) {
        int2 p = make_int2(column(), row());
        out[p.y * width + p.x] = depthAt(p);
    }
    int main() {
        cudaResourceDesc res = resourceOf(arrayOf<float>(64, 48));
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        cudaTextureObject_t depth;
        cudaCreateTextureObject(&depth, &res, &desc, NULL);
        cudaMemcpyToSymbol(c_depth, &depth, sizeof(depth));
        copyDepth<<<dim3(4, 3), dim3(16, 16)>>>(deviceBuffer<float>(64 * 48), 64);
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(depth);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:3 tex2D<float>(c_depth, (float)p.x, (float)p.y)
      unsafe fix:
        __device__ float depthAt(int2 p) { return tex2D<float>(c_depth, (float)p.x + 0.5f, (float)p.y + 0.5f); }"
  `);
});

test('faulty: a builder and cudaLaunchKernel', () => {
  const found = faultsOf(`
    class SamplerBuilder {
        cudaTextureDesc desc_{};
    public:
        SamplerBuilder &smooth() { desc_.filterMode = cudaFilterModeLinear; return *this; }
        SamplerBuilder &edges(cudaTextureAddressMode mode) { desc_.addressMode[0] = desc_.addressMode[1] = mode; return *this; }
        cudaTextureObject_t over(cudaArray_t array) const {
            cudaResourceDesc res = resourceOf(array);
            cudaTextureObject_t made = 0;
            cudaCreateTextureObject(&made, &res, &desc_, nullptr);
            return made;
        }
    };
    __global__ void transpose(cudaTextureObject_t in, float *out, int side) {
        unsigned x = column(), y = row();
        out[y * side + x] = tex2D<float>(in, ⟨y, x → y + 0.5f, x + 0.5f⟩);
    }
    int main() {
        int side = 32;
        float *out = deviceBuffer<float>(side * side);
        auto in = SamplerBuilder().edges(cudaAddressModeClamp).smooth().over(arrayOf<float>(side, side));
        void *args[] = {&in, &out, &side};
        cudaLaunchKernel((const void *)transpose, dim3(1), dim3(side, side), args, 0, 0);
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(in);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:16 tex2D<float>(in, y, x)
      unsafe fix:
        out[y * side + x] = tex2D<float>(in, y + 0.5f, x + 0.5f);"
  `);
});

test('faulty: a flat index split into row and column', () => {
  const found = faultsOf(`
    __global__ void unpack(cudaTextureObject_t table, float *out, int width, int count) {
        for (int i = column(); i < count; i += gridDim.x * blockDim.x)
            out[i] = tex2DLayered<float>(table, ⟨i % width, i / width → i % width + 0.5f, i / width + 0.5f⟩, 1);
    }
    int main() {
        Texture table(resourceOf(arrayOf<float>(16, 16, 2, cudaArrayLayered)), clamped(cudaFilterModeLinear));
        unpack<<<2, 64>>>(table, deviceBuffer<float>(256), 16, 256);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 tex2DLayered<float>(table, i % width, i / width, 1)
      unsafe fix:
        out[i] = tex2DLayered<float>(table, i % width + 0.5f, i / width + 0.5f, 1);"
  `);
});

test('faulty: a rounded position, in a device lambda', () => {
  const found = faultsOf(`
    __global__ void nearest(cudaTextureObject_t map, const float2 *points, float *out) {
        auto cell = [=](float2 p) { return tex2D<float>(map, ⟨floorf(p.x), floorf(p.y) → floorf(p.x) + 0.5f, floorf(p.y) + 0.5f⟩); };
        out[column()] = cell(points[column()]);
    }
    int main() {
        Texture map(resourceOf(arrayOf<float>(64, 64)), clamped(cudaFilterModeLinear));
        nearest<<<1, 32>>>(map, deviceBuffer<float2>(32), deviceBuffer<float>(32));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:3 tex2D<float>(map, floorf(p.x), floorf(p.y))
      unsafe fix:
        auto cell = [=](float2 p) { return tex2D<float>(map, floorf(p.x) + 0.5f, floorf(p.y) + 0.5f); };"
  `);
});

test('faulty: a byte as the index of a colour table, across files', () => {
  const found = faultsOf(`
    //- palette.cuh
    #pragma once
    struct Palette {
        cudaTextureObject_t entries;
        __device__ float4 operator()(unsigned char level) const { return tex1D<float4>(entries, ⟨level → level + 0.5f⟩); }
    };
    void colourize(Palette palette, const unsigned char *grey, float4 *out, int count);
    //- colourize.cu
    #include "palette.cuh"
    static __global__ void apply(Palette palette, const unsigned char *grey, float4 *out) { out[threadIdx.x] = palette(grey[threadIdx.x]); }
    void colourize(Palette palette, const unsigned char *grey, float4 *out, int count) { apply<<<1, count>>>(palette, grey, out); }
    //- main.cu
    #include "helpers.cuh"
    #include "palette.cuh"
    int main() {
        Texture entries(resourceOf(arrayOf<float4>(256, 0)), clamped(cudaFilterModeLinear));
        colourize(Palette{entries}, deviceBuffer<unsigned char>(64), deviceBuffer<float4>(64), 64);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning palette.cuh:4 tex1D<float4>(entries, level)
      unsafe fix:
        __device__ float4 operator()(unsigned char level) const { return tex1D<float4>(entries, level + 0.5f); }"
  `);
});

test('faulty: the half texel added to an int', () => {
  const found = faultsOf(`
    __global__ void copy(cudaTextureObject_t in, float *out, int width) {
        const ⟨int → float⟩ u = column() + 0.5f, v = row() + 0.5f;
        out[row() * width + column()] = tex2D<float>(in, u, v);
    }
    int main() {
        Texture in(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
        copy<<<1, dim3(16, 16)>>>(in, deviceBuffer<float>(256), 16);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 tex2D<float>(in, u, v)
      unsafe fix:
        out[row() * width + column()] = tex2D<float>(in, u + 0.5f, v + 0.5f);"
  `);
});

test('faulty: the half texel as 1 / 2', () => {
  const found = faultsOf(`
    __global__ void copy(cudaTextureObject_t in, float *out) { out[column()] = tex1D<float>(in, column() + ⟨1 / 2 → 1.f / 2⟩); }
    int main() {
        Texture in(resourceOf(arrayOf<float>(64, 0)), clamped(cudaFilterModeLinear));
        copy<<<1, 64>>>(in, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:2 tex1D<float>(in, column() + 1 / 2)
      unsafe fix:
        __global__ void copy(cudaTextureObject_t in, float *out) { out[column()] = tex1D<float>(in, column() + 1 / 2 + 0.5f); }"
  `);
});

test("faulty: the driver API's linear filter", () => {
  const found = faultsOf(`
    #include <cuda.h>
    __global__ void readBack(CUtexObject in, float *out) { out[row() * 16 + column()] = tex2D<float>(in, ⟨column(), row() → column() + .5f, row() + .5f⟩); }
    int main() {
        CUDA_ARRAY_DESCRIPTOR shape = {16, 16, CU_AD_FORMAT_FLOAT, 1};
        CUarray array;
        cuArrayCreate(&array, &shape);
        CUDA_RESOURCE_DESC res = {};
        res.resType = CU_RESOURCE_TYPE_ARRAY;
        res.res.array.hArray = array;
        CUDA_TEXTURE_DESC desc = {};
        desc.addressMode[0] = desc.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
        desc.filterMode = CU_TR_FILTER_MODE_LINEAR;
        CUtexObject in;
        cuTexObjectCreate(&in, &res, &desc, nullptr);
        readBack<<<1, dim3(16, 16)>>>(in, deviceBuffer<float>(256));
        cuCtxSynchronize();
        cuTexObjectDestroy(in);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:3 tex2D<float>(in, column(), row())
      unsafe fix:
        __global__ void readBack(CUtexObject in, float *out) { out[row() * 16 + column()] = tex2D<float>(in, column() + 0.5f, row() + 0.5f); }"
  `);
});

test('faulty: parameters in device memory, behind a pointer', () => {
  const found = faultsOf(`
    struct Volume { cudaTextureObject_t voxels; int3 size; };
    struct Job { Volume input; float *output; };
    __global__ void threshold(const Job *__restrict__ job) {
        const Volume &in = job->input;
        const uint3 p = threadIdx;
        job->output[(p.z * in.size.y + p.y) * in.size.x + p.x] = tex3D<float>(in.voxels, ⟨p.x, p.y, p.z → p.x + .5f, p.y + .5f, p.z + .5f⟩) > 0.3f;
    }
    int main() {
        Texture voxels(resourceOf(arrayOf<float>(8, 8, 8)), clamped(cudaFilterModeLinear));
        const Job job{{voxels, {8, 8, 8}}, deviceBuffer<float>(512)};
        Job *onDevice = deviceBuffer<Job>(1);
        cudaMemcpy(onDevice, &job, sizeof job, cudaMemcpyHostToDevice);
        threshold<<<1, dim3(8, 8, 8)>>>(onDevice);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 tex3D<float>(in.voxels, p.x, p.y, p.z)
      unsafe fix:
        job->output[(p.z * in.size.y + p.y) * in.size.x + p.x] = tex3D<float>(in.voxels, p.x + 0.5f, p.y + 0.5f, p.z + 0.5f) > 0.3f;"
  `);
});

test('faulty: a tile loaded into shared memory, with a check macro from a missing header', () => {
  const found = faultsOf(`
    #include <helper_cuda.h>
    constexpr int radius = 2, tileSide = 16;
    __global__ void median(cudaTextureObject_t image, float *out, int width) {
        __shared__ float tile[tileSide + 2 * radius][tileSide + 2 * radius];
        for (int dy = threadIdx.y; dy < tileSide + 2 * radius; dy += blockDim.y)
            for (int dx = threadIdx.x; dx < tileSide + 2 * radius; dx += blockDim.x) {
                const float gx = min(max(int(blockIdx.x * tileSide) + dx - radius, 0), width - 1)⟨ →  + 0.5f⟩;
                const float gy = __int2float_rn(blockIdx.y * tileSide + dy - radius)⟨ →  + 0.5f⟩;
                tile[dy][dx] = tex2D<float>(image, gx, gy);
            }
        __syncthreads();
        out[row() * width + column()] = tile[threadIdx.y + radius][threadIdx.x + radius];
    }
    int main() {
        auto res = resourceOf(arrayOf<float>(64, 64));
        auto desc = clamped(cudaFilterModeLinear);
        cudaTextureObject_t image;
        checkCudaErrors(cudaCreateTextureObject(&image, &res, &desc, NULL));
        median<<<dim3(4, 4), dim3(tileSide, tileSide)>>>(image, deviceBuffer<float>(4096), 64);
        checkCudaErrors(cudaDeviceSynchronize());
        checkCudaErrors(cudaDestroyTextureObject(image));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:10 tex2D<float>(image, gx, gy)
      unsafe fix:
        tile[dy][dx] = tex2D<float>(image, gx + 0.5f, gy + 0.5f);"
  `);
});

test('correct: an offset that the host passes', () => {
  expectCorrect(`
    __global__ void shift(cudaTextureObject_t in, float *out, float2 offset) {
        out[row() * 16 + column()] = tex2D<float>(in, column() + offset.x, row() + offset.y);
    }
    int main() {
        Texture in(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
        shift<<<1, dim3(16, 16)>>>(in, deviceBuffer<float>(256), make_float2(2.5f, 0.5f));
    }
  `);
});

test('correct: a staggered grid, whose faces lie between cells', () => {
  expectCorrect(`
    __global__ void faceVelocity(cudaTextureObject_t cells, float *faces) {
        const float left = tex2D<float>(cells, column() - 0.5f, row() + 0.5f);
        const float right = tex2D<float>(cells, column() + 0.5f, row() + 0.5f);
        faces[row() * 16 + column()] = fminf(left, right) + tex2D<float>(cells, column() * 0.37f + 0.5f, row() + 0.5f);
    }
    int main() {
        Texture cells(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
        faceVelocity<<<1, dim3(16, 16)>>>(cells, deviceBuffer<float>(256));
    }
  `);
});

test('correct: a gather at the corner of four texels', () => {
  expectCorrect(`
    __global__ void maxPool(cudaTextureObject_t in, float *out) {
        const float4 four = tex2Dgather<float4>(in, column() + 1, row() + 1, 0);
        out[row() * 16 + column()] = fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w));
    }
    int main() {
        Texture in(resourceOf(arrayOf<float>(17, 17, 0, cudaArrayTextureGather)), clamped(cudaFilterModeLinear));
        maxPool<<<1, dim3(16, 16)>>>(in, deviceBuffer<float>(256));
    }
  `);
});

test('correct: a point and a linear object over one array, through one helper', () => {
  expectCorrect(`
    __device__ float read(cudaTextureObject_t from, float x, float y) { return tex2D<float>(from, x, y); }
    __global__ void residual(cudaTextureObject_t exact, cudaTextureObject_t smooth, const float2 *flow, float *out) {
        const int x = column(), y = row(), i = y * 16 + x;
        out[i] = read(exact, x, y) - read(smooth, x + flow[i].x + 0.5f, y + flow[i].y + 0.5f);
    }
    int main() {
        cudaResourceDesc res = resourceOf(arrayOf<float>(16, 16));
        Texture exact(res, clamped()), smooth(res, clamped(cudaFilterModeLinear));
        residual<<<1, dim3(16, 16)>>>(exact, smooth, deviceBuffer<float2>(256), deviceBuffer<float>(256));
    }
  `);
});

test('correct: row 0 of a texture one row high', () => {
  expectCorrect(`
    __global__ void curve(cudaTextureObject_t table, const float *in, float *out) { out[column()] = tex2D<float>(table, in[column()] * 255 + 0.5f, 0); }
    int main() {
        Texture table(resourceOf(arrayOf<float>(256, 1)), clamped(cudaFilterModeLinear));
        curve<<<1, 64>>>(table, deviceBuffer<float>(64), deviceBuffer<float>(64));
    }
  `);
});

test('correct: a template flag that picks both the filter and the offset', () => {
  expectCorrect(`
    template <bool Smooth> __global__ void copy(cudaTextureObject_t in, float *out) {
        const float centre = Smooth ? 0.5f : 0.0f;
        out[column()] = tex1D<float>(in, column() + centre);
    }
    template <bool Smooth> void run(cudaArray_t array, float *out) {
        Texture in(resourceOf(array), clamped(Smooth ? cudaFilterModeLinear : cudaFilterModePoint));
        copy<Smooth><<<1, 64>>>(in, out);
        cudaDeviceSynchronize();
    }
    int main() {
        run<true>(arrayOf<float>(64, 0), deviceBuffer<float>(64));
        run<false>(arrayOf<float>(64, 0), deviceBuffer<float>(64));
    }
  `);
});

test('correct: a separable blur that pairs its taps on purpose', () => {
  expectCorrect(`
    __constant__ float c_offsets[3] = {0.0f, 1.3846153846f, 3.2307692308f};
    __global__ void blur(cudaTextureObject_t image, float *out) {
        const float x = column() + 0.5f, y = row() + 0.5f;
        float sum = 0;
        for (int tap = 0; tap < 3; ++tap) sum += tex2D<float>(image, x + c_offsets[tap], y) + tex2D<float>(image, x - c_offsets[tap], y);
        out[row() * 16 + column()] = sum;
    }
    int main() {
        Texture image(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
        blur<<<1, dim3(16, 16)>>>(image, deviceBuffer<float>(256));
    }
  `);
});

test('correct: halving, written as a scaled centre', () => {
  expectCorrect(`
    __global__ void halve(cudaTextureObject_t image, float *out, float scale) { out[row() * 8 + column()] = tex2D<float>(image, (column() + 0.5f) * scale, (row() + 0.5f) * scale); }
    int main() {
        Texture image(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
        halve<<<1, dim3(8, 8)>>>(image, deviceBuffer<float>(64), 2.0f);
    }
  `);
});

test('correct: a float counter that starts on a centre', () => {
  expectCorrect(`
    __global__ void integrate(cudaTextureObject_t profile, float *out, int count) {
        float sum = 0;
        for (float at = 0.5f; at < count; at += 1.0f) sum += tex1D<float>(profile, at);
        *out = sum;
    }
    int main() {
        Texture profile(resourceOf(arrayOf<float>(64, 0)), clamped(cudaFilterModeLinear));
        integrate<<<1, 1>>>(profile, deviceBuffer<float>(1), 64);
    }
  `);
});

test('correct: the middle of one quad that the host picks', () => {
  expectCorrect(`
    __global__ void quad(cudaTextureObject_t raw, int x, int y) { printf("%f", tex2D<float>(raw, 2 * x + 1.0f, 2 * y + 1.0f)); }
    int main() {
        Texture raw(resourceOf(arrayOf<float>(8, 8)), clamped(cudaFilterModeLinear));
        quad<<<1, 1>>>(raw, 1, 2);
    }
  `);
});
