import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('filtered-value-truncated');

test('correct: scaled in a later statement', () => {
  expectCorrect(`
    __global__ void enlarge(cudaTextureObject_t grey, unsigned char *out) {
        float value = tex2D<float>(grey, (column() + 0.5f) / 3, 0.5f);
        value = __saturatef(value);
        value *= 255.0f;
        out[column()] = value;
    }
    int main() {
        Texture grey(resourceOf(arrayOf<unsigned char>(8, 8)), clamped(cudaFilterModeLinear, cudaReadModeNormalizedFloat));
        enlarge<<<1, 24>>>(grey, deviceBuffer<unsigned char>(24));
    }
  `);
});

test('correct: a mask that is rounded to 0 or 1', () => {
  expectCorrect(`
    __global__ void resizeMask(cudaTextureObject_t mask, unsigned char *out) {
        const float covered = tex2D<float>(mask, (column() + 0.5f) / 3, 0.5f);
        out[column()] = covered > 0.5f;
        out[24 + column()] = (unsigned char)(covered + 0.5f);
    }
    int main() {
        Texture mask(resourceOf(arrayOf<unsigned char>(8, 8)), clamped(cudaFilterModeLinear, cudaReadModeNormalizedFloat));
        resizeMask<<<1, 24>>>(mask, deviceBuffer<unsigned char>(48));
    }
  `);
});

test('correct: floats that hold 0 to 255', () => {
  expectCorrect(`
    __global__ void toBytes(cudaTextureObject_t grey, unsigned char *out) { out[column()] = (unsigned char)tex2D<float>(grey, (column() + 0.5f) / 3, 0.5f); }
    int main() {
        Texture grey(resourceOf(arrayOf<float>(8, 8)), clamped(cudaFilterModeLinear));
        toBytes<<<1, 24>>>(grey, deviceBuffer<unsigned char>(24));
    }
  `);
});

test('faulty: a sum kept in an int', () => {
  const found = faultsOf(`
    __global__ void blur(cudaTextureObject_t image, unsigned char *out) {
        ⟨int → float⟩ sum = 0;
        for (int dx = -1; dx <= 1; ++dx) sum += tex2D<float>(image, column() + dx + 0.7f, row() + 0.5f);
        out[column()] = sum / 3 * 255;
    }
    int main() {
        Texture image(resourceOf(arrayOf<unsigned char>(8, 8)), clamped(cudaFilterModeLinear, cudaReadModeNormalizedFloat));
        blur<<<1, 4>>>(image, deviceBuffer<unsigned char>(4));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 tex2D<float>(image, column() + dx + 0.7f, row() + 0.5f)
      unsafe fix:
        for (int dx = -1; dx <= 1; ++dx) sum += __float2int_rn(tex2D<float>(image, column() + dx + 0.7f, row() + 0.5f) * 255.0f);"
  `);
});
