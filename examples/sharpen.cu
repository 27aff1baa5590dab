// A sharpening filter that comes out soft and shifted: it reads between texels, not on them.
#include <vector>
#include "check.cuh"

__global__ void sharpen(float *out, cudaTextureObject_t image, int width, int height, float amount)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    float centre = tex2D<float>(image, x, y);
    float around = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            around += tex2D<float>(image, x + dx + 0.5f, y + dy + 0.5f);

    out[y * width + x] = centre + amount * (centre - around / 9.0f);
}

int main()
{
    const int width = 128, height = 96;
    std::vector<float> pixels(width * height);
    for (int i = 0; i < width * height; i++) pixels[i] = (i % width / 8 + i / width / 8) % 2;

    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    size_t rowBytes = width * sizeof(float);
    CHECK(cudaMallocArray(&array, &format, width, height));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), rowBytes, rowBytes, height, cudaMemcpyHostToDevice));

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = cudaAddressModeClamp;
    sampler.addressMode[1] = cudaAddressModeClamp;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeElementType;

    cudaTextureObject_t image;
    CHECK(cudaCreateTextureObject(&image, &resource, &sampler, nullptr));

    float *out;
    CHECK(cudaMalloc(&out, width * height * sizeof(float)));
    dim3 block(16, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    sharpen<<<grid, block>>>(out, image, width, height, 1.5f);
    CHECK(cudaMemcpy(pixels.data(), out, width * height * sizeof(float), cudaMemcpyDeviceToHost));
    printf("pixel (8, 4): %.3f\n", pixels[4 * width + 8]);

    CHECK(cudaDestroyTextureObject(image));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(out));
}
