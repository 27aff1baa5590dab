import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('uninitialized-descriptor');

test('faulty: a memset of the wrong descriptor', () => {
  const found = faultsOf(`
    cudaTextureObject_t create(cudaArray_t array) {
        struct cudaResourceDesc resDesc;
        memset(&resDesc, 0, sizeof(resDesc));
        resDesc.resType = cudaResourceTypeArray;
        resDesc.res.array.array = array;
        struct cudaTextureDesc texDesc;
        memset(⟨&resDesc.flags, 0, sizeof(resDesc.flags) → &texDesc, 0, sizeof(texDesc)⟩);
        texDesc.filterMode = cudaFilterModePoint;
        cudaTextureObject_t made;
        cudaCreateTextureObject(&made, &resDesc, &texDesc, NULL);
        return made;
    }
    int main() { cudaDestroyTextureObject(create(arrayOf<float>(8, 8))); }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:11 cudaCreateTextureObject(&made, &resDesc, &texDesc, NULL)
      safe fix:
        struct cudaTextureDesc texDesc = {};"
  `);
});

test('faulty: a memset the size of a pointer', () => {
  const found = faultsOf(`
    static void describe(cudaTextureDesc *desc) {
        memset(desc, 0, sizeof(⟨desc → *desc⟩));
        desc->filterMode = cudaFilterModeLinear;
    }
    int main() {
        cudaTextureDesc desc;
        describe(&desc);
        Texture image(resourceOf(arrayOf<float>(8, 8)), desc);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)
      safe fix:
        cudaTextureDesc desc = {};"
  `);
});

test('faulty: a member that the constructor leaves alone', () => {
  const found = faultsOf(`
    class Sampler {
    public:
        Sampler()⟨ →  : desc_()⟩ { desc_.readMode = cudaReadModeElementType; }
        void setFilter(cudaTextureFilterMode filter) { desc_.filterMode = filter; }
        const cudaTextureDesc &desc() const { return desc_; }
    private:
        cudaTextureDesc desc_;
    };
    int main() {
        Sampler sampler;
        sampler.setFilter(cudaFilterModeLinear);
        Texture image(resourceOf(arrayOf<float>(8, 8)), sampler.desc());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)"`,
  );
});

test('faulty: a descriptor from new', () => {
  const found = faultsOf(`
    int main() {
        auto *desc = new cudaTextureDesc⟨ → ()⟩;
        desc->addressMode[0] = desc->addressMode[1] = cudaAddressModeClamp;
        Texture image(resourceOf(arrayOf<float>(8, 8)), *desc);
        delete desc;
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)"`,
  );
});

test('faulty: a view', () => {
  const found = faultsOf(`
    int main() {
        cudaResourceViewDesc view⟨ → {}⟩;
        view.format = cudaResViewFormatUnsignedBlockCompressed1;
        view.width = view.height = 32;
        Texture albedo(resourceOf(arrayOf<uint2>(8, 8)), clamped(), &view);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)
      safe fix:
        cudaResourceViewDesc view = {};"
  `);
});

test('faulty: the driver API, in a function that nothing here calls', () => {
  const found = faultsOf(`
    #include <cuda.h>
    CUresult wrap(CUtexObject *out, const CUDA_RESOURCE_DESC &res) {
        CUDA_TEXTURE_DESC desc⟨ →  = {}⟩;
        desc.filterMode = CU_TR_FILTER_MODE_POINT;
        desc.flags = CU_TRSF_READ_AS_INTEGER;
        return cuTexObjectCreate(out, &res, &desc, nullptr);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:7 cuTexObjectCreate(out, &res, &desc, nullptr)
      safe fix:
        CUDA_TEXTURE_DESC desc = {};"
  `);
});

test('correct: zeroed by a helper template', () => {
  expectCorrect(`
    #include <cstring>
    template <class T> void zero(T &value) { std::memset(&value, 0, sizeof value); }
    int main() {
        cudaTextureDesc desc;
        zero(desc);
        Texture image(resourceOf(arrayOf<float>(8, 8)), desc);
    }
  `);
});

test('correct: a global, and a copy of it', () => {
  expectCorrect(`
    cudaTextureDesc defaults;
    int main() {
        defaults.filterMode = cudaFilterModeLinear;
        cudaTextureDesc desc;
        desc = defaults;
        Texture image(resourceOf(arrayOf<float>(8, 8)), desc);
    }
  `);
});

test('correct: filled in from another object', () => {
  expectCorrect(`
    int main() {
        Texture first(resourceOf(arrayOf<float>(8, 8)), clamped());
        cudaResourceDesc res;
        cudaTextureDesc desc;
        cudaGetTextureObjectResourceDesc(&res, first);
        cudaGetTextureObjectTextureDesc(&desc, first);
        desc.filterMode = cudaFilterModeLinear;
        Texture second(res, desc);
    }
  `);
});
