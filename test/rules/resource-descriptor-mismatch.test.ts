import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('resource-descriptor-mismatch');

test('faulty: resType left at zero for linear memory', () => {
  const found = faultsOf(`
    int main() {
        cudaResourceDesc res = {};
        ⟨ → res.resType = cudaResourceTypeLinear;⟩
        res.res.linear.devPtr = deviceBuffer<int>(64);
        res.res.linear.desc = cudaCreateChannelDesc<int>();
        res.res.linear.sizeInBytes = 64 * sizeof(int);
        Texture values(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `
    "error main.cu:8 Texture values(res, clamped());
      unsafe fix:
        res.resType = cudaResourceTypeLinear;"
  `,
  );
});

test('faulty: a mipmapped array called an array', () => {
  const found = faultsOf(`
    cudaResourceDesc describe(cudaMipmappedArray_t pyramid) {
        cudaResourceDesc res{};
        res.resType = ⟨cudaResourceTypeArray → cudaResourceTypeMipmappedArray⟩;
        res.res.mipmap.mipmap = pyramid;
        return res;
    }
    int main() {
        cudaTextureDesc desc = clamped();
        desc.maxMipmapLevelClamp = 6;
        Texture albedo(describe(pyramidOf<float4>(64, 64, 7)), desc);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:11 Texture albedo(describe(pyramidOf<float4>(64, 64, 7)), desc);
      unsafe fix:
        res.resType = cudaResourceTypeMipmappedArray;"
  `);
});

test('faulty: a surface over linear memory', () => {
  const found = faultsOf(`
    int main() {
        cudaResourceDesc res = ⟨resourceOf(deviceBuffer<float>(64), 64) → resourceOf(arrayOf<float>(64, 0, 0, cudaArraySurfaceLoadStore))⟩;
        cudaSurfaceObject_t target;
        cudaCreateSurfaceObject(&target, &res);
        cudaDestroySurfaceObject(target);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:5 cudaCreateSurfaceObject(&target, &res)"`);
});

test('correct: the kind and the member, chosen together', () => {
  expectCorrect(`
    cudaResourceDesc describe(cudaArray_t array, float *buffer, size_t count) {
        cudaResourceDesc res = {};
        res.resType = array ? cudaResourceTypeArray : cudaResourceTypeLinear;
        if (array) res.res.array.array = array;
        else res.res.linear = {buffer, cudaCreateChannelDesc<float>(), count * sizeof(float)};
        return res;
    }
    int main(int argc, char **) {
        Texture data(describe(argc > 1 ? arrayOf<float>(64, 0) : nullptr, deviceBuffer<float>(64), 64), clamped());
    }
  `);
});

test("correct: the address of a device vector's first element", () => {
  expectCorrect(`
    int main() {
        thrust::device_vector<int> values(4);
        Texture table(resourceOf(thrust::raw_pointer_cast(&values[0]), 4), clamped());
    }
  `);
});
