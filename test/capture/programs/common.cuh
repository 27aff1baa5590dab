#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) do { cudaError_t status = (call); if (status) { printf("%s: %s\n", #call, cudaGetErrorName(status)); exit(9); } } while (0)

template <class T> T *upload(const std::vector<T> &values)
{
    T *device;
    CHECK(cudaMalloc(&device, values.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

inline std::vector<float> ramp(size_t count, float start = 0)
{
    std::vector<float> values(count);
    for (size_t i = 0; i < count; i++) values[i] = start + i * 37 % 101;
    return values;
}

inline void fill(cudaArray_t array, cudaExtent extent, float start)
{
    std::vector<float> values = ramp(extent.width * extent.height * extent.depth, start);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), extent.width * sizeof(float), extent.width, extent.height);
    copy.dstArray = array;
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
}

inline cudaResourceDesc floatArray(size_t width, size_t height, size_t depth, unsigned flags = 0, float start = 0)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, {width, height, depth}, flags));
    fill(resource.res.array.array, {width, height ? height : 1, depth ? depth : 1}, start);
    return resource;
}

inline cudaTextureObject_t textureOf(cudaResourceDesc resource, cudaTextureDesc sampler = {}, cudaResourceViewDesc *view = nullptr)
{
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, view));
    return texture;
}

inline void printSum(const float *device, size_t count)
{
    std::vector<float> values(count);
    CHECK(cudaMemcpy(values.data(), device, count * sizeof(float), cudaMemcpyDeviceToHost));
    double sum = 0;
    for (float value : values) sum += value;
    printf("sum %.3f\n", sum);
}
