#include <algorithm>
#include <bit>
#include <cstdio>
#include <vector>

template <unsigned W, unsigned H> struct Bc1Chain {
    static constexpr unsigned levels = std::bit_width(std::min(W, H) / 4);
    cudaMipmappedArray_t storage{};
    cudaTextureObject_t tex{};

    explicit Bc1Chain(uint2 fill) {
        const auto format = cudaCreateChannelDesc<uint2>();
        cudaMallocMipmappedArray(&storage, &format, make_cudaExtent(W / 4, H / 4, 0), levels);
        const std::vector<uint2> blocks(W * H / 16, fill);
        for (unsigned l = 0; l < levels; ++l) {
            cudaArray_t level{};
            if (cudaGetMipmappedArrayLevel(&level, storage, l)) { printf("no level %u\n", l); break; }
            const size_t row = std::max(1u, W / 4 >> l) * sizeof(uint2);
            cudaMemcpy2DToArray(level, 0, 0, blocks.data(), row, row, std::max(1u, H / 4 >> l), cudaMemcpyHostToDevice);
        }
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypeMipmappedArray;
        res.res.mipmap.mipmap = storage;
        cudaTextureDesc desc{};
        desc.normalizedCoords = 1;
        desc.maxMipmapLevelClamp = levels - 1;
        const cudaResourceViewDesc view{cudaResViewFormatUnsignedBlockCompressed1, W, H, 0, 0, levels - 1};
        puts(cudaGetErrorName(cudaCreateTextureObject(&tex, &res, &desc, &view)));
    }
    Bc1Chain(const Bc1Chain &) = delete;
    ~Bc1Chain() { cudaDestroyTextureObject(tex); cudaFreeMipmappedArray(storage); }
};

__global__ void green(cudaTextureObject_t t) { printf("%g\n", tex2DLod<float4>(t, 0.4f, 0.4f, 3.f).y); }

int main() {
    Bc1Chain<128, 32> road(make_uint2(0x07e0, 0));
    green<<<1, 1>>>(road.tex);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
