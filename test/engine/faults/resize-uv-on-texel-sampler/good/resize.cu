#include <cstdio>
#include "texture.h"

__global__ void resize(cudaTextureObject_t src, int outW, int outH) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= outW || y >= outH) return;
    float u = (x + 0.5f) / outW;
    float v = (y + 0.5f) / outH;
    float value = tex2D<float>(src, u, v);
    if (y == 1) printf("%.1f\n", value);
}

int main() {
    float image[64];
    for (int i = 0; i < 64; ++i) image[i] = i;
    cudaChannelFormatDesc fmt = cudaCreateChannelDesc<float>();
    cudaArray_t arr;
    cudaMallocArray(&arr, &fmt, 8, 8);
    cudaMemcpy2DToArray(arr, 0, 0, image, 8 * sizeof(float), 8 * sizeof(float), 8, cudaMemcpyHostToDevice);
    cudaTextureObject_t src = createTexture(arr, {.normalized = true});
    resize<<<1, dim3(3, 3)>>>(src, 3, 3);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(src);
    cudaFreeArray(arr);
}
