#pragma once
#include <cuda_runtime.h>

struct TextureOptions {
    cudaTextureFilterMode filter = cudaFilterModeLinear;
    bool normalized = false;
};

cudaTextureObject_t createTexture(cudaArray_t array, const TextureOptions &options = {});
