#include <stdio.h>
#include <string.h>
#include "coords.cuh"

__global__ void show(cudaTextureObject_t tex, int w, int h)
{
    int size[2] = {w, h};
    float p[2] = {(float)threadIdx.x + 5, 6};
    to_unit(p, size, 2);
    printf("%g\n", tex2D<float>(tex, p[0], p[1]));
}

int main(void)
{
    float arrHost[8 * 8];
    for (int i = 0; i < 8 * 8; i++) arrHost[i] = (float)i;
    cudaChannelFormatDesc arrFmt = cudaCreateChannelDesc<float>();
    cudaArray_t arr;
    cudaMallocArray(&arr, &arrFmt, 8, 8);
    cudaMemcpy2DToArray(arr, 0, 0, arrHost, 8 * sizeof(float), 8 * sizeof(float), 8, cudaMemcpyHostToDevice);
    cudaResourceDesc res;
    memset(&res, 0, sizeof(res));
    res.resType = cudaResourceTypeArray;
    res.res.array.array = arr;
    cudaTextureDesc td;
    memset(&td, 0, sizeof(td));
    td.addressMode[0] = cudaAddressModeWrap;
    td.addressMode[1] = cudaAddressModeWrap;
    td.normalizedCoords = 1;
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &td, NULL);
    show<<<1, 1>>>(tex, 8, 8);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(tex);
    cudaFreeArray(arr);
    return 0;
}
