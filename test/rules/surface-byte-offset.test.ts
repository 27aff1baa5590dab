import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('surface-byte-offset');

test('faulty: a read in elements beside a write in bytes', () => {
  const found = faultsOf(`
    __global__ void invert(cudaSurfaceObject_t image) {
        const int x = column(), y = row();
        float value;
        surf2Dread(&value, image, ⟨x → x * 4⟩, y);
        surf2Dwrite(1 - value, image, x * 4, y);
    }
    int main() {
        Surface image(arrayOf<float>(16, 16, 0, cudaArraySurfaceLoadStore));
        invert<<<1, dim3(16, 16)>>>(image);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:5 surf2Dread(&value, image, x, y)
      unsafe fix:
        surf2Dread(&value, image, x * sizeof(float), y);"
  `);
});

test('faulty: the size of one channel', () => {
  const found = faultsOf(`
    __global__ void clear(cudaSurfaceObject_t velocity) { surf3Dwrite(make_float4(0, 0, 0, 0), velocity, threadIdx.x * sizeof(⟨float → float4⟩), threadIdx.y, threadIdx.z); }
    int main() {
        Surface velocity(arrayOf<float4>(8, 8, 8, cudaArraySurfaceLoadStore));
        clear<<<1, dim3(8, 8, 8)>>>(velocity);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:2 surf3Dwrite(make_float4(0, 0, 0, 0), velocity, threadIdx.x * sizeof(float), threadIdx.y, threadIdx.z)
      unsafe fix:
        __global__ void clear(cudaSurfaceObject_t velocity) { surf3Dwrite(make_float4(0, 0, 0, 0), velocity, threadIdx.x * sizeof(float4), threadIdx.y, threadIdx.z); }"
  `);
});

test('faulty: the row scaled instead of the column', () => {
  const found = faultsOf(`
    __global__ void store(cudaSurfaceObject_t layers, uchar4 colour, int layer) { surf2DLayeredwrite(colour, layers, ⟨column(), row() * 4 → column() * 4, row()⟩, layer); }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:2 surf2DLayeredwrite(colour, layers, column(), row() * 4, layer)
      unsafe fix:
        __global__ void store(cudaSurfaceObject_t layers, uchar4 colour, int layer) { surf2DLayeredwrite(colour, layers, column() * sizeof(uchar4), row() * 4, layer); }"
  `);
});

test('correct: a loop that steps in bytes', () => {
  expectCorrect(`
    __global__ void clearRow(cudaSurfaceObject_t image, int rowBytes) {
        for (int offset = threadIdx.x * sizeof(float); offset < rowBytes; offset += blockDim.x * sizeof(float)) surf2Dwrite(0.0f, image, offset, blockIdx.x);
    }
  `);
});

test('correct: an element size that the host passes', () => {
  expectCorrect(`
    __global__ void fill(cudaSurfaceObject_t image, int texelBytes) { surf2Dwrite(make_float2(0, 1), image, column() * texelBytes, row()); }
    int main() {
        Surface image(arrayOf<float2>(16, 16, 0, cudaArraySurfaceLoadStore));
        fill<<<1, dim3(16, 16)>>>(image, sizeof(float2));
    }
  `);
});

test('correct: two texels a thread', () => {
  expectCorrect(`
    __global__ void widen(cudaSurfaceObject_t image, float value) {
        surf2Dwrite(value, image, column() * 8, row());
        surf2Dwrite(value, image, column() * 8 + 4, row());
    }
    int main() {
        Surface image(arrayOf<float>(32, 16, 0, cudaArraySurfaceLoadStore));
        widen<<<1, dim3(16, 16)>>>(image, 1);
    }
  `);
});
