#include <cstdio>
#include "util.h"

__global__ void show(cudaTextureObject_t t) { printf("%d\n", tex1Dfetch<int>(t, 2)); }

int main() {
    const int fib[4] = {3, 5, 8, 13};
    int *d_fib;
    cudaMalloc(&d_fib, sizeof fib);
    cudaMemcpy(d_fib, fib, sizeof fib, cudaMemcpyHostToDevice);

    cudaResourceDesc res;
    cudaTextureDesc desc;
    zero(res, desc);
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = d_fib;
    res.res.linear.desc = cudaCreateChannelDesc<int>();
    res.res.linear.sizeInBytes = sizeof fib;
    desc.readMode = cudaReadModeElementType;

    cudaTextureObject_t tex;
    cudaCreateTextureObject(&tex, &res, &desc, nullptr);
    show<<<1, 1>>>(tex);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(tex);
    cudaFree(d_fib);
}
