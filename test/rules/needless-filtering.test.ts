import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('needless-filtering');

test('faulty: a stencil that reads only centres', () => {
  const found = faultsOf(`
    __global__ void sobel(cudaTextureObject_t image, float *out) {
        const float x = column() + 0.5f, y = row() + 0.5f;
        out[row() * 16 + column()] = tex2D<float>(image, x + 1, y) - tex2D<float>(image, x - 1, y);
    }
    int main() {
        Texture image(resourceOf(arrayOf<float>(16, 16)), clamped(⟨cudaFilterModeLinear → cudaFilterModePoint⟩));
        sobel<<<1, dim3(16, 16)>>>(image, deviceBuffer<float>(256));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "info main.cu:7 Texture image(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModeLinear));
      unsafe fix:
        Texture image(resourceOf(arrayOf<float>(16, 16)), clamped(cudaFilterModePoint));"
  `);
});

test('correct: a second kernel that reads between centres', () => {
  expectCorrect(`
    __global__ void copy(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column() + 0.5f); }
    __global__ void enlarge(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, (column() + 0.5f) / 4); }
    int main() {
        Texture line(resourceOf(arrayOf<float>(16, 0)), clamped(cudaFilterModeLinear));
        copy<<<1, 16>>>(line, deviceBuffer<float>(16));
        enlarge<<<1, 64>>>(line, deviceBuffer<float>(64));
    }
  `);
});

test('correct: centres of an output that is larger than the texture', () => {
  expectCorrect(`
    __global__ void stretch(cudaTextureObject_t table, float *out, int count) { out[column()] = tex1D<float>(table, (column() + 0.5f) / count); }
    int main() {
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        desc.normalizedCoords = 1;
        Texture table(resourceOf(arrayOf<float>(16, 0)), desc);
        stretch<<<1, 100>>>(table, deviceBuffer<float>(100), 100);
    }
  `);
});
