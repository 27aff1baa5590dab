import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('address-mode-unset');

test('faulty: the first axis set twice', () => {
  const found = faultsOf(`
    __global__ void rotate(cudaTextureObject_t image, float *out, float c, float s) {
        const float u = (column() + 0.5f) / 32 - 0.5f, v = (row() + 0.5f) / 32 - 0.5f;
        out[row() * 32 + column()] = tex2D<float>(image, u * c - v * s + 0.5f, v * c + u * s + 0.5f);
    }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = cudaAddressModeBorder;
        desc.addressMode[⟨0 → 1⟩] = cudaAddressModeBorder;
        desc.filterMode = cudaFilterModeLinear;
        desc.normalizedCoords = 1;
        Texture image(resourceOf(arrayOf<float>(32, 32)), desc);
        rotate<<<1, dim3(32, 32)>>>(image, deviceBuffer<float>(1024), 0.8f, 0.6f);
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `
    "warning main.cu:12 Texture image(resourceOf(arrayOf<float>(32, 32)), desc);
      unsafe fix:
        desc.addressMode[1] = cudaAddressModeBorder;"
  `,
  );
});

test('faulty: a loop that stops an axis short', () => {
  const found = faultsOf(`
    __global__ void probe(cudaTextureObject_t field, const float3 *at, float *out) { out[column()] = tex3D<float>(field, at[column()].x, at[column()].y, at[column()].z); }
    int main() {
        cudaTextureDesc desc = {};
        for (int axis = 0; axis < ⟨2 → 3⟩; ++axis) desc.addressMode[axis] = cudaAddressModeClamp;
        desc.normalizedCoords = 1;
        Texture field(resourceOf(arrayOf<float>(8, 8, 8)), desc);
        probe<<<1, 64>>>(field, deviceBuffer<float3>(64), deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `
    "warning main.cu:7 Texture field(resourceOf(arrayOf<float>(8, 8, 8)), desc);
      unsafe fix:
        desc.addressMode[2] = cudaAddressModeClamp;"
  `,
  );
});

test('faulty: zero padding on one axis only, in texel coordinates', () => {
  const found = faultsOf(`
    __global__ void laplace(cudaTextureObject_t grid, float *out) {
        const int x = column(), y = row();
        out[y * 16 + x] = tex2D<float>(grid, x - 1, y) + tex2D<float>(grid, x + 1, y) + tex2D<float>(grid, x, y - 1) + tex2D<float>(grid, x, y + 1);
    }
    int main() {
        cudaTextureDesc desc = {{cudaAddressModeBorder⟨ → , cudaAddressModeBorder⟩}};
        Texture grid(resourceOf(arrayOf<float>(16, 16)), desc);
        laplace<<<1, dim3(16, 16)>>>(grid, deviceBuffer<float>(256));
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `
    "warning main.cu:8 Texture grid(resourceOf(arrayOf<float>(16, 16)), desc);
      unsafe fix:
        desc.addressMode[1] = cudaAddressModeBorder;"
  `,
  );
});

test('correct: layers, which need no third mode', () => {
  expectCorrect(`
    __global__ void look(cudaTextureObject_t atlas, const float2 *at, float *out) { out[column()] = tex2DLayered<float>(atlas, at[column()].x, at[column()].y, 2); }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;
        desc.normalizedCoords = 1;
        Texture atlas(resourceOf(arrayOf<float>(8, 8, 4, cudaArrayLayered)), desc);
        look<<<1, 64>>>(atlas, deviceBuffer<float2>(64), deviceBuffer<float>(64));
    }
  `);
});

test('correct: a forgotten axis that clamps anyway', () => {
  expectCorrect(`
    __global__ void look(cudaTextureObject_t volume, const float3 *at, float *out) { out[column()] = tex3D<float>(volume, at[column()].x, at[column()].y, at[column()].z); }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;
        Texture volume(resourceOf(arrayOf<float>(8, 8, 8)), desc);
        look<<<1, 64>>>(volume, deviceBuffer<float3>(64), deviceBuffer<float>(64));
    }
  `);
});

test('correct: a panorama that wraps on purpose', () => {
  expectCorrect(`
    __global__ void look(cudaTextureObject_t panorama, const float2 *at, float *out) { out[column()] = tex2D<float>(panorama, at[column()].x, at[column()].y); }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = cudaAddressModeWrap;
        desc.addressMode[1] = cudaAddressModeClamp;
        desc.normalizedCoords = 1;
        Texture panorama(resourceOf(arrayOf<float>(16, 8)), desc);
        look<<<1, 64>>>(panorama, deviceBuffer<float2>(64), deviceBuffer<float>(64));
    }
  `);
});

test('faulty: axes counted from one', () => {
  const found = faultsOf(`
    __global__ void look(cudaTextureObject_t detector, float u) { printf("%f", tex2D<float>(detector, u, 0.3f)); }
    int main() {
        cudaTextureDesc desc = {};
        desc.normalizedCoords = 1;
        desc.addressMode[1] = cudaAddressModeBorder;
        desc.addressMode[⟨2 → 0⟩] = cudaAddressModeBorder;
        Texture detector(resourceOf(arrayOf<float>(8, 8)), desc);
        look<<<1, 1>>>(detector, 1.2f);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:8 Texture detector(resourceOf(arrayOf<float>(8, 8)), desc);
      unsafe fix:
        desc.addressMode[0] = cudaAddressModeBorder;"
  `);
});
