// Textures and buffers from several of CUDA's allocators, launched from a second thread on its own default stream.
#include <cuda.h>
#include <thread>
#include "common.cuh"

struct Sources {
    cudaTextureObject_t textures[4];
    float *outputs[4];
};

__global__ void gather(Sources sources)
{
    int x = threadIdx.x, which = blockIdx.x;
    sources.outputs[which][x] = tex1Dfetch<float>(sources.textures[which], x) + which;
}

float *mappedByHand()
{
    CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED};
    kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    size_t page;
    CUdeviceptr start;
    cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    cuMemAddressReserve(&start, 4 * page, 0, 0, 0);
    for (size_t i = 0; i < 2; i++) {
        CUmemGenericAllocationHandle part;
        cuMemCreate(&part, page, &kind, 0);
        cuMemMap(start + i * page, page, 0, part, 0);
    }
    cuMemSetAccess(start, 2 * page, &access, 1);
    // The output starts in the first part and ends in the second.
    return reinterpret_cast<float *>(start + page) - 128;
}

int main()
{
    const size_t bytes = 256 * sizeof(float);
    float *memory[4];
    CHECK(cudaMalloc(&memory[0], bytes));
    CHECK(cudaMallocAsync(&memory[1], bytes, 0));
    CHECK(cudaHostAlloc(&memory[2], bytes, cudaHostAllocMapped));
    memory[3] = mappedByHand();

    Sources sources;
    for (int i = 0; i < 4; i++) {
        CHECK(cudaMemcpy(memory[i], ramp(256).data(), bytes, cudaMemcpyDefault));
        cudaResourceDesc resource = {cudaResourceTypeLinear};
        resource.res.linear = {memory[i], cudaCreateChannelDesc<float>(), 32 * sizeof(float)};
        sources.textures[i] = textureOf(resource);
        sources.outputs[i] = memory[i] + 112;
    }
    CHECK(cudaDeviceSynchronize());
    std::thread([&] {
        const cudaLaunchConfig_t launch = {4, 32, 0, cudaStreamPerThread};
        CHECK(cudaLaunchKernelEx(&launch, gather, sources));
    }).join();
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 4; i++) {
        printSum(sources.outputs[i], 32);
        CHECK(cudaDestroyTextureObject(sources.textures[i]));
    }
}
