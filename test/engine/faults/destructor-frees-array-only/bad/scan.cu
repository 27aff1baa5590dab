#include <cstdio>
#include <memory>
#include "page.h"

__global__ void ink(cudaTextureObject_t t) { printf("handle %llu ink %d\n", t, tex2D<unsigned char>(t, 1, 1)); }

int main() {
    const unsigned char pixels[4] = {0, 0, 0, 200};
    for (int n = 0; n < 4; ++n) {
        auto page = std::make_unique<Page>(pixels, 2, 2);
        ink<<<1, 1>>>(page->texture);
        cudaDeviceSynchronize();
    }
}
