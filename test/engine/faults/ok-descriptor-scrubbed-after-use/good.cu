#include <stdio.h>

static cudaResourceDesc g_res;
static cudaTextureDesc g_td;

__global__ void look(cudaTextureObject_t t, float u) { printf("%g\n", tex2D<float>(t, u, 0.3f)); }

static cudaTextureObject_t finish(void)
{
    cudaTextureObject_t t = 0;
    cudaCreateTextureObject(&t, &g_res, &g_td, NULL);
    /* leave the builder in its default state for the next caller */
    g_td.filterMode = cudaFilterModePoint;
    g_td.normalizedCoords = 0;
    g_res.res.array.array = NULL;
    return t;
}

int main(void)
{
    float px[16];
    for (int i = 0; i < 16; i++) px[i] = (float)i;
    cudaChannelFormatDesc arrFmt = cudaCreateChannelDesc<float>();
    cudaArray_t arr;
    cudaMallocArray(&arr, &arrFmt, 4, 4);
    cudaMemcpy2DToArray(arr, 0, 0, px, 4 * sizeof(float), 4 * sizeof(float), 4, cudaMemcpyHostToDevice);
    g_res.resType = cudaResourceTypeArray;
    g_res.res.array.array = arr;
    g_td.filterMode = cudaFilterModeLinear;
    g_td.normalizedCoords = 1;
    cudaTextureObject_t tex = finish();
    look<<<1, 1>>>(tex, 0.4f);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(tex);
    cudaFreeArray(arr);
    return 0;
}
