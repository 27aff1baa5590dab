import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('bc-view');

test('faulty: the driver API, with a view sized in blocks', () => {
  const found = faultsOf(`
    #include <cuda.h>
    int main() {
        CUDA_ARRAY_DESCRIPTOR shape = {16, 16, CU_AD_FORMAT_UNSIGNED_INT32, 4};
        CUDA_RESOURCE_DESC res = {};
        res.resType = CU_RESOURCE_TYPE_ARRAY;
        cuArrayCreate(&res.res.array.hArray, &shape);
        CUDA_RESOURCE_VIEW_DESC view = {};
        view.format = CU_RES_VIEW_FORMAT_UNSIGNED_BC7;
        view.width = shape.Width⟨ →  * 4⟩;
        view.height = shape.Height⟨ →  * 4⟩;
        CUDA_TEXTURE_DESC desc = {};
        CUtexObject albedo;
        cuTexObjectCreate(&albedo, &res, &desc, &view);
        cuTexObjectDestroy(albedo);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:14 cuTexObjectCreate(&albedo, &res, &desc, &view)"`);
});

test('correct: an element type that follows the format', () => {
  expectCorrect(`
    void load(bool hasAlpha, int width, int height) {
        cudaResourceViewDesc view = {};
        view.format = hasAlpha ? cudaResViewFormatUnsignedBlockCompressed3 : cudaResViewFormatUnsignedBlockCompressed1;
        view.width = width;
        view.height = height;
        cudaArray_t blocks = hasAlpha ? arrayOf<uint4>(width >> 2, height >> 2) : arrayOf<uint2>(width >> 2, height >> 2);
        Texture albedo(resourceOf(blocks), clamped(), &view);
    }
  `);
});

test('correct: a view that is not compressed', () => {
  expectCorrect(`
    int main() {
        cudaResourceViewDesc view = {cudaResViewFormatUnsignedChar4, 16, 16};
        Texture bytes(resourceOf(arrayOf<unsigned>(16, 16)), clamped(), &view);
    }
  `);
});
