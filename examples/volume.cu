// A correct program. It marches rays through a 3D texture and colours them from a 1D one.
#include <vector>
#include "check.cuh"

__constant__ float3 viewDirection;

__global__ void march(float4 *out, cudaTextureObject_t volume, cudaTextureObject_t colours, int side, int steps)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side) return;

    float4 light = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    for (int step = 0; step < steps && light.w < 0.95f; step++) {
        float depth = (step + 0.5f) / steps - 0.5f;
        float density = tex3D<float>(volume,
                                     (x + 0.5f) / side + depth * viewDirection.x,
                                     (y + 0.5f) / side + depth * viewDirection.y,
                                     0.5f + depth * viewDirection.z);
        float4 colour = tex1D<float4>(colours, density);
        float share = 0.15f * density * (1.0f - light.w);
        light.x += share * colour.x;
        light.y += share * colour.y;
        light.z += share * colour.z;
        light.w += share;
    }
    out[y * side + x] = make_float4(light.x, light.y, light.z, 1.0f);
}

static cudaTextureObject_t smoothTexture(cudaArray_t array, cudaTextureAddressMode edge)
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = edge;
    sampler.addressMode[1] = edge;
    sampler.addressMode[2] = edge;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.normalizedCoords = 1;

    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    return texture;
}

int main()
{
    const int cells = 32, side = 128;
    std::vector<float> density(cells * cells * cells);
    for (size_t i = 0; i < density.size(); i++)
        density[i] = fabsf(sinf(i % cells * 0.2f) * sinf(i / cells % cells * 0.2f) * sinf(i / cells / cells * 0.1f));

    cudaChannelFormatDesc scalar = cudaCreateChannelDesc<float>();
    cudaExtent extent = make_cudaExtent(cells, cells, cells);
    cudaArray_t densityArray;
    CHECK(cudaMalloc3DArray(&densityArray, &scalar, extent));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(density.data(), cells * sizeof(float), cells, cells);
    copy.dstArray = densityArray;
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));

    const float4 ramp[4] = {{0.1f, 0.1f, 0.5f, 1}, {0.1f, 0.7f, 0.7f, 1}, {1.0f, 0.7f, 0.1f, 1}, {1, 1, 1, 1}};
    cudaChannelFormatDesc rgba = cudaCreateChannelDesc<float4>();
    cudaArray_t rampArray;
    CHECK(cudaMallocArray(&rampArray, &rgba, 4));
    CHECK(cudaMemcpy2DToArray(rampArray, 0, 0, ramp, sizeof(ramp), sizeof(ramp), 1, cudaMemcpyHostToDevice));

    cudaTextureObject_t volume = smoothTexture(densityArray, cudaAddressModeBorder);
    cudaTextureObject_t colours = smoothTexture(rampArray, cudaAddressModeClamp);
    float3 direction = make_float3(0.4f, 0.3f, 0.87f);
    CHECK(cudaMemcpyToSymbol(viewDirection, &direction, sizeof(direction)));

    float4 *out, middle;
    CHECK(cudaMalloc(&out, side * side * sizeof(float4)));
    march<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, volume, colours, side, 32);
    CHECK(cudaMemcpy(&middle, out + side * side / 2 + side / 2, sizeof(middle), cudaMemcpyDeviceToHost));
    printf("middle pixel: %.3f %.3f %.3f\n", middle.x, middle.y, middle.z);

    CHECK(cudaDestroyTextureObject(volume));
    CHECK(cudaDestroyTextureObject(colours));
    CHECK(cudaFreeArray(densityArray));
    CHECK(cudaFreeArray(rampArray));
    CHECK(cudaFree(out));
}
