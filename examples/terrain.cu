// Hill shading that comes out flat: 16-bit heights are fetched as floats, so their bits are misread.
#include <vector>
#include "check.cuh"

__device__ float heightAt(cudaTextureObject_t heights, int x, int y)
{
    return tex2D<float>(heights, x, y) / 65535.0f;
}

__global__ void shade(float *out, cudaTextureObject_t heights, int width, int height, float relief)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    float east = heightAt(heights, x + 1, y) - heightAt(heights, x - 1, y);
    float south = heightAt(heights, x, y + 1) - heightAt(heights, x, y - 1);
    out[y * width + x] = 0.5f + relief * (east + south);
}

int main()
{
    const int side = 128;
    std::vector<unsigned short> survey(side * side);
    for (int i = 0; i < side * side; i++) survey[i] = 32768 + 20000 * sinf(i % side * 0.1f) * cosf(i / side * 0.07f);

    cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned short>();
    cudaArray_t array;
    size_t rowBytes = side * sizeof(unsigned short);
    CHECK(cudaMallocArray(&array, &format, side, side));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, survey.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice));

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = cudaAddressModeClamp;
    sampler.addressMode[1] = cudaAddressModeClamp;

    cudaTextureObject_t heights;
    CHECK(cudaCreateTextureObject(&heights, &resource, &sampler, nullptr));

    float *out, sample;
    CHECK(cudaMalloc(&out, side * side * sizeof(float)));
    shade<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, heights, side, side, 4.0f);
    CHECK(cudaMemcpy(&sample, out + side + 1, sizeof(float), cudaMemcpyDeviceToHost));
    printf("shade at (1, 1): %.3f\n", sample);

    CHECK(cudaDestroyTextureObject(heights));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(out));
}
