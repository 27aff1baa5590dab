#pragma once
#include <cuda_runtime.h>

struct Page {
    Page(const unsigned char *pixels, int w, int h);
    Page(const Page &) = delete;
    ~Page();
    cudaArray_t array;
    cudaTextureObject_t texture;
};
