#include <cstdio>

static void createSampler(cudaTextureObject_t* out, cudaArray_t array,
                          cudaTextureFilterMode filter = cudaFilterModePoint, bool normalized = false)
{
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeArray;
    res.res.array.array = array;
    cudaTextureDesc desc = {};
    desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;
    desc.filterMode = filter;
    desc.normalizedCoords = normalized;
    cudaCreateTextureObject(out, &res, &desc, nullptr);
}

__global__ void upscale(float* dst, int outW, int outH, cudaTextureObject_t src)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= outW || y >= outH) return;
    float u = (x + 0.5f) / outW;
    float v = (y + 0.5f) / outH;
    dst[y * outW + x] = tex2D<float>(src, u, v);
}

int main()
{
    const float small[2][4] = {{0, 10, 20, 30}, {0, 10, 20, 30}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, 4, 2);
    cudaMemcpy2DToArray(array, 0, 0, small, sizeof small[0], sizeof small[0], 2, cudaMemcpyHostToDevice);
    cudaTextureObject_t src;
    createSampler(&src, array, cudaFilterModeLinear);

    int outW = 10, outH = 5;
    float* dst;
    cudaMallocManaged(&dst, outW * outH * sizeof(float));
    void* params[] = {&dst, &outW, &outH, &src};
    cudaLaunchKernel((void*)upscale, dim3(2, 1), dim3(8, 8), params);
    cudaDeviceSynchronize();
    printf("%.1f %.1f %.1f\n", dst[1], dst[5], dst[9]);
    cudaDestroyTextureObject(src);
    cudaFreeArray(array);
    cudaFree(dst);
}
