// Smooth zoom on a photograph of bytes. CUDA refuses to create the texture: integers cannot be filtered.
#include <vector>
#include "check.cuh"

__global__ void zoom(float *out, cudaTextureObject_t photo, int width, int height, float factor)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    out[y * width + x] = tex2D<unsigned char>(photo, (x + 0.5f) / factor, (y + 0.5f) / factor);
}

int main()
{
    const int side = 64, factor = 4, zoomed = side * factor;
    std::vector<unsigned char> pixels(side * side);
    for (int i = 0; i < side * side; i++) pixels[i] = (i % side) * (i / side) / 16;

    cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaArray_t array;
    CHECK(cudaMallocArray(&array, &format, side, side));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), side, side, side, cudaMemcpyHostToDevice));

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = cudaAddressModeClamp;
    sampler.addressMode[1] = cudaAddressModeClamp;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeElementType;

    cudaTextureObject_t photo;
    CHECK(cudaCreateTextureObject(&photo, &resource, &sampler, nullptr));

    float *out;
    CHECK(cudaMalloc(&out, zoomed * zoomed * sizeof(float)));
    zoom<<<dim3(zoomed / 16, zoomed / 16), dim3(16, 16)>>>(out, photo, zoomed, zoomed, factor);
    CHECK(cudaDeviceSynchronize());

    CHECK(cudaDestroyTextureObject(photo));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(out));
}
