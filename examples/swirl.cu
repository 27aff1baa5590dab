// A correct program. It twists a colour image and zooms out, so the corners are mirrored back in.
#include <vector>
#include "check.cuh"

struct Swirl {
    float2 centre;
    float turns;
    float zoom;
};

__device__ float2 twist(float2 point, Swirl swirl)
{
    float dx = (point.x - swirl.centre.x) * swirl.zoom;
    float dy = (point.y - swirl.centre.y) * swirl.zoom;
    float angle = 6.2831853f * swirl.turns * fmaxf(0.0f, 0.6f - sqrtf(dx * dx + dy * dy));
    float s = sinf(angle), c = cosf(angle);
    return make_float2(swirl.centre.x + c * dx - s * dy, swirl.centre.y + s * dx + c * dy);
}

__global__ void swirlImage(uchar4 *out, cudaTextureObject_t image, int width, int height, Swirl swirl)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    float2 from = twist(make_float2((x + 0.5f) / width, (y + 0.5f) / height), swirl);
    float4 colour = tex2D<float4>(image, from.x, from.y);
    out[y * width + x] = make_uchar4(colour.x * 255.0f, colour.y * 255.0f, colour.z * 255.0f, 255);
}

static cudaTextureObject_t mirroredTexture(cudaArray_t array)
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = cudaAddressModeMirror;
    sampler.addressMode[1] = cudaAddressModeMirror;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeNormalizedFloat;
    sampler.normalizedCoords = 1;

    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    return texture;
}

int main()
{
    const int side = 256;
    std::vector<uchar4> pixels(side * side);
    for (int i = 0; i < side * side; i++) pixels[i] = make_uchar4(i % side, i / side, (i / 16) % 2 * 255, 255);

    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaArray_t array;
    size_t rowBytes = side * sizeof(uchar4);
    CHECK(cudaMallocArray(&array, &format, side, side));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice));
    cudaTextureObject_t image = mirroredTexture(array);

    uchar4 *out;
    CHECK(cudaMalloc(&out, side * rowBytes));
    Swirl swirl = {{0.5f, 0.5f}, 0.8f, 1.25f};
    swirlImage<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, image, side, side, swirl);
    CHECK(cudaMemcpy(pixels.data(), out, side * rowBytes, cudaMemcpyDeviceToHost));
    printf("first pixel: %d %d %d\n", pixels[0].x, pixels[0].y, pixels[0].z);

    CHECK(cudaDestroyTextureObject(image));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(out));
}
