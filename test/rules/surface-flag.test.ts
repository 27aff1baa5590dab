import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('surface-flag');

test('faulty: the driver API', () => {
  const found = faultsOf(`
    #include <cuda.h>
    int main() {
        CUDA_ARRAY3D_DESCRIPTOR shape = {16, 16, 16, CU_AD_FORMAT_FLOAT, 1, ⟨0 → CUDA_ARRAY3D_SURFACE_LDST⟩};
        CUDA_RESOURCE_DESC res = {};
        res.resType = CU_RESOURCE_TYPE_ARRAY;
        cuArray3DCreate(&res.res.array.hArray, &shape);
        CUsurfObject volume;
        cuSurfObjectCreate(&volume, &res);
        cuSurfObjectDestroy(volume);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 cuSurfObjectCreate(&volume, &res)
      safe fix:
        CUDA_ARRAY3D_DESCRIPTOR shape = {16, 16, 16, CU_AD_FORMAT_FLOAT, 1, 0 | CUDA_ARRAY3D_SURFACE_LDST};"
  `);
});

test('correct: the flag and the surface under one condition', () => {
  expectCorrect(`
    void prepare(bool writable) {
        unsigned flags = cudaArrayDefault;
        if (writable) flags |= cudaArraySurfaceLoadStore;
        cudaArray_t array = arrayOf<float>(8, 8, 0, flags);
        if (writable) Surface target(array);
    }
  `);
});

test('correct: an array that a graphics API owns', () => {
  expectCorrect(`
    void draw(cudaGraphicsResource_t shared) {
        cudaArray_t array;
        cudaGraphicsSubResourceGetMappedArray(&array, shared, 0, 0);
        Surface target(array);
    }
  `);
});
