import { test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect } = checkerFor('normalized-read-format');

test('correct: a read mode that follows the size of the type', () => {
  expectCorrect(`
    template <class T> void sample() {
        Texture texture(resourceOf(arrayOf<T>(8, 8)), clamped(cudaFilterModePoint, sizeof(T) < 4 ? cudaReadModeNormalizedFloat : cudaReadModeElementType));
    }
    int main() {
        sample<unsigned char>();
        sample<short>();
        sample<float>();
        sample<int>();
    }
  `);
});

test('correct: native BC6H, which holds halves', () => {
  expectCorrect(`
    int main() {
        cudaChannelFormatDesc format = cudaCreateChannelDesc(16, 16, 16, 0, cudaChannelFormatKindUnsignedBlockCompressed6H);
        cudaArray_t array;
        cudaMallocArray(&array, &format, 64, 64);
        Texture environment(resourceOf(array), clamped(cudaFilterModeLinear, cudaReadModeElementType));
    }
  `);
});

test("correct: the driver API's default on floats", () => {
  expectCorrect(`
    #include <cuda.h>
    int main() {
        CUdeviceptr samples;
        cuMemAlloc(&samples, 1024 * sizeof(float));
        CUDA_RESOURCE_DESC res = {};
        res.resType = CU_RESOURCE_TYPE_LINEAR;
        res.res.linear.devPtr = samples;
        res.res.linear.format = CU_AD_FORMAT_FLOAT;
        res.res.linear.numChannels = 1;
        res.res.linear.sizeInBytes = 1024 * sizeof(float);
        CUDA_TEXTURE_DESC desc = {};
        CUtexObject texture;
        cuTexObjectCreate(&texture, &res, &desc, nullptr);
        cuTexObjectDestroy(texture);
    }
  `);
});
