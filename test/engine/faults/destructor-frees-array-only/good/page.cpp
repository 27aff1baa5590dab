#include "page.h"

Page::Page(const unsigned char *pixels, int w, int h) {
    auto fmt = cudaCreateChannelDesc<unsigned char>();
    cudaMallocArray(&array, &fmt, w, h);
    cudaMemcpy2DToArray(array, 0, 0, pixels, w, w, h, cudaMemcpyHostToDevice);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeArray;
    res.res.array.array = array;
    cudaTextureDesc td = {};
    cudaCreateTextureObject(&texture, &res, &td, nullptr);
}

Page::~Page() {
    cudaDestroyTextureObject(texture);
    cudaFreeArray(array);
}
