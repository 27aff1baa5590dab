// Written for CUDA 11. It uses a texture reference, so CUDA 12 and later no longer build it.
#include <vector>
#include "check.cuh"

texture<float, 2, cudaReadModeElementType> source;

__global__ void rotate(float *out, int width, int height, float angle)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    float u = (x + 0.5f) / width - 0.5f;
    float v = (y + 0.5f) / height - 0.5f;
    float s = sinf(angle), c = cosf(angle);
    out[y * width + x] = tex2D(source, u * c - v * s + 0.5f, u * s + v * c + 0.5f);
}

int main()
{
    const int side = 128;
    std::vector<float> pixels(side * side);
    for (int i = 0; i < side * side; i++) pixels[i] = (i % side / 16 + i / side / 16) % 2;

    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    size_t rowBytes = side * sizeof(float);
    CHECK(cudaMallocArray(&array, &format, side, side));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice));

    source.addressMode[0] = cudaAddressModeBorder;
    source.addressMode[1] = cudaAddressModeBorder;
    source.filterMode = cudaFilterModeLinear;
    source.normalized = true;
    CHECK(cudaBindTextureToArray(source, array, format));

    float *out;
    CHECK(cudaMalloc(&out, side * rowBytes));
    rotate<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, side, side, 0.5f);
    CHECK(cudaMemcpy(pixels.data(), out, side * rowBytes, cudaMemcpyDeviceToHost));
    printf("pixel (40, 40): %.3f\n", pixels[40 * side + 40]);

    CHECK(cudaUnbindTexture(source));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(out));
}
