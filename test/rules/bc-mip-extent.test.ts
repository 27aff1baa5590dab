import { test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect } = checkerFor('bc-mip-extent');

test('correct: a full chain in a native format', () => {
  expectCorrect(`
    int main() {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed3>();
        cudaMipmappedArray_t pyramid;
        cudaMallocMipmappedArray(&pyramid, &format, make_cudaExtent(40, 24, 0), 6);
        cudaTextureDesc desc = clamped(cudaFilterModeLinear, cudaReadModeNormalizedFloat);
        desc.maxMipmapLevelClamp = 5;
        Texture poster(resourceOf(pyramid), desc);
    }
  `);
});

test('correct: a chain cut at the last whole level', () => {
  expectCorrect(`
    int wholeLevels(int width, int height) {
        int levels = 0;
        while (width % 4 == 0 && height % 4 == 0) ++levels, width /= 2, height /= 2;
        return levels;
    }
    int main() {
        const int levels = wholeLevels(96, 32);
        cudaResourceViewDesc view = {cudaResViewFormatUnsignedBlockCompressed1, 96, 32};
        view.lastMipmapLevel = levels - 1;
        cudaTextureDesc desc = clamped();
        desc.maxMipmapLevelClamp = levels - 1;
        Texture poster(resourceOf(pyramidOf<uint2>(24, 8, levels)), desc, &view);
    }
  `);
});
