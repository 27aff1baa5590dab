import { test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect } = checkerFor('mipmap-clamp');

test('correct: only the first level read', () => {
  expectCorrect(`
    __global__ void sharpest(cudaTextureObject_t pyramid, float *out) { out[column()] = tex2DLod<float>(pyramid, (column() + 0.5f) / 64, 0.5f, 0); }
    int main() {
        cudaTextureDesc desc = clamped();
        desc.normalizedCoords = 1;
        Texture pyramid(resourceOf(pyramidOf<float>(64, 64, 7)), desc);
        sharpest<<<1, 64>>>(pyramid, deviceBuffer<float>(64));
    }
  `);
});

test('correct: a clamp that follows the number of levels', () => {
  expectCorrect(`
    __global__ void look(cudaTextureObject_t image, const float *lod, float *out) { out[column()] = tex2DLod<float>(image, 0.3f, 0.3f, lod[column()]); }
    int main(int argc, char **) {
        const bool mipmapped = argc > 1;
        cudaTextureDesc desc = clamped();
        desc.normalizedCoords = 1;
        if (mipmapped) desc.maxMipmapLevelClamp = 99;
        Texture image(resourceOf(pyramidOf<float>(64, 64, mipmapped ? 7 : 1)), desc);
        look<<<1, 64>>>(image, deviceBuffer<float>(64), deviceBuffer<float>(64));
    }
  `);
});
