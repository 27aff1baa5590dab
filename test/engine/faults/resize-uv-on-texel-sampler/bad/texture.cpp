#include "texture.h"

cudaTextureObject_t createTexture(cudaArray_t array, const TextureOptions &options) {
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeArray;
    res.res.array.array = array;
    cudaTextureDesc td = {};
    td.addressMode[0] = td.addressMode[1] = cudaAddressModeClamp;
    td.filterMode = options.filter;
    td.normalizedCoords = options.normalized ? 1 : 0;
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &td, nullptr);
    return tex;
}
