import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('coordinate-space');

test('faulty: unit coordinates on a texture that counts texels', () => {
  const found = faultsOf(`
    __global__ void background(cudaTextureObject_t photo, float4 *out, int width, int height) {
        const float u = (column() + 0.5f) / width, v = (row() + 0.5f) / height;
        out[row() * width + column()] = tex2D<float4>(photo, u, v);
    }
    int main() {
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        ⟨ → desc.normalizedCoords = 1;⟩
        Texture photo(resourceOf(arrayOf<float4>(64, 32)), desc);
        background<<<dim3(4, 2), dim3(16, 16)>>>(photo, deviceBuffer<float4>(64 * 32), 64, 32);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 tex2D<float4>(photo, u, v)
      unsafe fix:
        desc.normalizedCoords = 1;"
  `);
});

test('faulty: integer division', () => {
  const found = faultsOf(`
    __global__ void stretch(cudaTextureObject_t ramp, float *out, int count) {
        const int i = column();
        float t = ⟨i / count → (i + 0.5f) / count⟩;
        out[i] = tex1D<float>(ramp, t);
    }
    int main() {
        cudaTextureDesc desc = clamped();
        desc.normalizedCoords = true;
        Texture ramp(resourceOf(arrayOf<float>(16, 0)), desc);
        stretch<<<1, 200>>>(ramp, deviceBuffer<float>(200), 200);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 tex1D<float>(ramp, t)
      unsafe fix:
        float t = (i + 0.5f) / count;"
  `);
});

test('faulty: a cast that comes after the division', () => {
  const found = faultsOf(`
    __device__ float2 toUv(uint2 pixel, uint2 size) { return make_float2(⟨float(pixel.x / size.x), float(pixel.y / size.y) → (pixel.x + .5f) / size.x, (pixel.y + .5f) / size.y⟩); }
    __global__ void blit(cudaTextureObject_t source, float *out, uint2 size) {
        const float2 uv = toUv(make_uint2(column(), row()), size);
        out[row() * size.x + column()] = tex2D<float>(source, uv.x, uv.y);
    }
    int main() {
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        desc.normalizedCoords = 1;
        Texture source(resourceOf(arrayOf<float>(50, 50)), desc);
        blit<<<1, dim3(32, 32)>>>(source, deviceBuffer<float>(1024), make_uint2(32, 32));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 tex2D<float>(source, uv.x, uv.y)
      unsafe fix:
        __device__ float2 toUv(uint2 pixel, uint2 size) { return make_float2(float((pixel.x + 0.5f) / size.x), float((pixel.y + 0.5f) / size.y)); }"
  `);
});

test('faulty: a reciprocal taken in integers on the host', () => {
  const found = faultsOf(`
    __global__ void stretch(cudaTextureObject_t ramp, float *out, float step) { out[column()] = tex1D<float>(ramp, (column() + 0.5f) * step); }
    void run(cudaArray_t array, int count, float *out) {
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        desc.normalizedCoords = 1;
        Texture ramp(resourceOf(array), desc);
        stretch<<<1, count>>>(ramp, out, ⟨1 → 1.0f⟩ / count);
        cudaDeviceSynchronize();
    }
    int main() { run(arrayOf<float>(16, 0), 200, deviceBuffer<float>(200)); }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:2 tex1D<float>(ramp, (column() + 0.5f) * step)
      unsafe fix:
        stretch<<<1, count>>>(ramp, out, (1 + 0.5f) / count);"
  `);
});

test('correct: normalized, then scaled back to texels', () => {
  expectCorrect(`
    __global__ void resize(cudaTextureObject_t source, float *out, int outWidth, int inWidth) {
        const float u = (column() + 0.5f) / outWidth;
        out[column()] = tex1D<float>(source, u * inWidth);
    }
    int main() {
        Texture source(resourceOf(arrayOf<float>(100, 0)), clamped(cudaFilterModeLinear));
        resize<<<1, 64>>>(source, deviceBuffer<float>(64), 64, 100);
    }
  `);
});

test('correct: enlarging by integer division under point filtering', () => {
  expectCorrect(`
    __global__ void enlarge(cudaTextureObject_t sprite, float *out, int zoom) { out[row() * 32 + column()] = tex2D<float>(sprite, column() / zoom, row() / zoom); }
    int main() {
        Texture sprite(resourceOf(arrayOf<float>(8, 8)), clamped());
        enlarge<<<1, dim3(32, 32)>>>(sprite, deviceBuffer<float>(1024), 4);
    }
  `);
});

test('correct: a tile that repeats past 1', () => {
  expectCorrect(`
    __global__ void floorTiles(cudaTextureObject_t tile, float *out) { out[row() * 32 + column()] = tex2D<float>(tile, (column() + 0.5f) / 8, (row() + 0.5f) / 8); }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeWrap;
        desc.normalizedCoords = 1;
        Texture tile(resourceOf(arrayOf<float>(8, 8)), desc);
        floorTiles<<<1, dim3(32, 32)>>>(tile, deviceBuffer<float>(1024));
    }
  `);
});

test('correct: a blend between two texels by a fraction', () => {
  expectCorrect(`
    __global__ void fade(cudaTextureObject_t ends, float *out, int steps) { out[column()] = tex1D<float>(ends, 0.5f + column() / (float)steps); }
    int main() {
        Texture ends(resourceOf(arrayOf<float>(2, 0)), clamped(cudaFilterModeLinear));
        fade<<<1, 64>>>(ends, deviceBuffer<float>(64), 64);
    }
  `);
});
