import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('address-mode-ignored');

test('faulty: mirror for the edges of a convolution', () => {
  const found = faultsOf(`
    __global__ void smooth(cudaTextureObject_t signal, float *out, int count) {
        float sum = 0;
        for (int k = -3; k <= 3; ++k) sum += tex1D<float>(signal, ⟨column() + k + 0.5f → (column() + k + 0.5f) / count⟩);
        out[column()] = sum / 7;
    }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = cudaAddressModeMirror;
        ⟨ → desc.normalizedCoords = 1;⟩
        Texture signal(resourceOf(arrayOf<float>(64, 0)), desc);
        smooth<<<1, 64>>>(signal, deviceBuffer<float>(64), 64);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 desc.addressMode[0] = cudaAddressModeMirror
      unsafe fix:
        for (int k = -3; k <= 3; ++k) sum += tex1D<float>(signal, (column() + k + 0.5f) / 64.0f);
        desc.normalizedCoords = 1;
      unsafe fix:
        desc.addressMode[0] = cudaAddressModeClamp;"
  `);
});

test('faulty: longitude that should wrap', () => {
  const found = faultsOf(`
    __global__ void advect(cudaTextureObject_t globe, const float *wind, float *out) {
        const int i = row() * 32 + column();
        out[i] = tex2D<float>(globe, ⟨column() + 0.5f - wind[i], row() + 0.5f → (column() + 0.5f - wind[i]) / 32, (row() + 0.5f) / 16⟩);
    }
    int main() {
        const cudaTextureDesc desc = {.addressMode = {cudaAddressModeWrap, cudaAddressModeClamp}, .filterMode = cudaFilterModeLinear⟨ → , .normalizedCoords = 1⟩};
        Texture globe(resourceOf(arrayOf<float>(32, 16)), desc);
        advect<<<1, dim3(32, 16)>>>(globe, deviceBuffer<float>(512), deviceBuffer<float>(512));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 cudaAddressModeWrap
      unsafe fix:
        const cudaTextureDesc desc = {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp}, .filterMode = cudaFilterModeLinear};"
  `);
});

test('faulty: a ring buffer in linear memory', () => {
  const found = faultsOf(`
    __global__ void delay(cudaTextureObject_t ring, float *out, int lag) { out[column()] = tex1Dfetch<float>(ring, ⟨column() - lag → (column() - lag) & 63⟩); }
    int main() {
        cudaTextureDesc desc = {};
        ⟨desc.addressMode[0] = cudaAddressModeWrap; → ⟩
        Texture ring(resourceOf(deviceBuffer<float>(64), 64), desc);
        delay<<<1, 64>>>(ring, deviceBuffer<float>(64), 5);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 desc.addressMode[0] = cudaAddressModeWrap
      unsafe fix:
        desc.addressMode[0] = cudaAddressModeClamp;"
  `);
});

test('correct: wrap that is only the zeroed default', () => {
  expectCorrect(`
    __global__ void neighbours(cudaTextureObject_t image, float *out) { out[column()] = tex2D<float>(image, column() - 1, 0) + tex2D<float>(image, column() + 1, 0); }
    int main() {
        cudaTextureDesc desc = {};
        Texture image(resourceOf(arrayOf<float>(64, 1)), desc);
        neighbours<<<1, 64>>>(image, deviceBuffer<float>(64));
    }
  `);
});

test('correct: wrap and normalized coordinates that follow one flag', () => {
  expectCorrect(`
    cudaTextureDesc samplerFor(bool tiled) {
        cudaTextureDesc desc = {};
        desc.normalizedCoords = tiled;
        desc.addressMode[0] = desc.addressMode[1] = tiled ? cudaAddressModeWrap : cudaAddressModeClamp;
        return desc;
    }
    __global__ void look(cudaTextureObject_t image, const float2 *at, float *out) { out[column()] = tex2D<float>(image, at[column()].x, at[column()].y); }
    int main(int argc, char **) {
        Texture image(resourceOf(arrayOf<float>(8, 8)), samplerFor(argc > 1));
        look<<<1, 64>>>(image, deviceBuffer<float2>(64), deviceBuffer<float>(64));
    }
  `);
});

test('faulty: a small pattern across a larger launch', () => {
  const found = faultsOf(`
    __global__ void dither(cudaTextureObject_t matrix) { printf("%f", tex2D<float>(matrix, column()⟨ →  % 4⟩, row()⟨ →  % 4⟩)); }
    int main() {
        cudaTextureDesc desc = {};
        desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeWrap;
        Texture matrix(resourceOf(arrayOf<float>(4, 4)), desc);
        dither<<<1, dim3(8, 8)>>>(matrix);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeWrap
      unsafe fix:
        __global__ void dither(cudaTextureObject_t matrix) { printf("%f", tex2D<float>(matrix, (column() + 0.5f) / 4.0f, (row() + 0.5f) / 4.0f)); }
        desc.normalizedCoords = 1;
      unsafe fix:
        desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;"
  `);
});
