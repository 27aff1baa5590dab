import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('linear-filter-integer');

test('faulty: token pasting, over pitched memory', () => {
  const found = faultsOf(`
    #define MAKE_SAMPLER(name, Filter) \\
        cudaTextureDesc name##Desc = {}; \\
        name##Desc.filterMode = cudaFilterMode##Filter
    int main() {
        unsigned char *luma;
        size_t pitch;
        cudaMallocPitch(&luma, &pitch, 640, 480);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {luma, cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindUnsigned), 640, 480, pitch};
        MAKE_SAMPLER(luma, ⟨Linear → Point⟩);
        Texture plane(res, lumaDesc);
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `
    "error main.cu:13 Texture plane(res, lumaDesc);
      unsafe fix:
        lumaDesc.filterMode = cudaFilterModePoint;"
  `,
  );
});

test('faulty: the driver API told to read integers', () => {
  const found = faultsOf(`
    #include <cuda.h>
    CUtexObject smooth(CUarray array) {
        CUDA_RESOURCE_DESC res = {};
        res.resType = CU_RESOURCE_TYPE_ARRAY;
        res.res.array.hArray = array;
        CUDA_TEXTURE_DESC desc = {};
        desc.filterMode = CU_TR_FILTER_MODE_LINEAR;
        desc.flags = ⟨CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_READ_AS_INTEGER → CU_TRSF_NORMALIZED_COORDINATES⟩;
        CUtexObject made;
        cuTexObjectCreate(&made, &res, &desc, nullptr);
        return made;
    }
    int main() {
        CUDA_ARRAY_DESCRIPTOR shape = {};
        shape.Width = shape.Height = 32;
        shape.Format = CU_AD_FORMAT_UNSIGNED_INT8;
        shape.NumChannels = 4;
        CUarray array;
        cuArrayCreate(&array, &shape);
        cuTexObjectDestroy(smooth(array));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:11 cuTexObjectCreate(&made, &res, &desc, nullptr)
      unsafe fix:
        desc.filterMode = CU_TR_FILTER_MODE_POINT;"
  `);
});

test('correct: a filter that follows the type', () => {
  expectCorrect(`
    #include <type_traits>
    template <class T> void sample() {
        cudaTextureDesc desc = clamped();
        if constexpr (std::is_floating_point<T>::value) desc.filterMode = cudaFilterModeLinear;
        Texture texture(resourceOf(arrayOf<T>(8, 8)), desc);
    }
    int main() {
        sample<float>();
        sample<int>();
    }
  `);
});

test("correct: a filter that follows the array's format", () => {
  expectCorrect(`
    cudaTextureDesc samplerFor(const cudaChannelFormatDesc &format) {
        return clamped(format.f == cudaChannelFormatKindFloat ? cudaFilterModeLinear : cudaFilterModePoint);
    }
    void sample(cudaArray_t array) {
        cudaChannelFormatDesc format;
        cudaGetChannelDesc(&format, array);
        Texture texture(resourceOf(array), samplerFor(format));
    }
    int main() {
        sample(arrayOf<float2>(8, 8));
        sample(arrayOf<short>(8, 8));
    }
  `);
});

test('correct: halves, which are floats', () => {
  expectCorrect(`
    int main() {
        cudaChannelFormatDesc format = cudaCreateChannelDescHalf4();
        cudaArray_t array;
        cudaMallocArray(&array, &format, 8, 8);
        Texture hdr(resourceOf(array), clamped(cudaFilterModeLinear));
    }
  `);
});

test('correct: a combination that the constructor refuses first', () => {
  expectCorrect(`
    #include <stdexcept>
    void create(bool isInteger, bool smooth) {
        if (isInteger && smooth) throw std::invalid_argument("integers cannot be filtered");
        Texture texture(resourceOf(isInteger ? arrayOf<int>(8, 8) : arrayOf<float>(8, 8)), clamped(smooth ? cudaFilterModeLinear : cudaFilterModePoint));
    }
    int main(int argc, char **) { create(argc > 1, argc > 2); }
  `);
});
