// The set-up that most test programs share, written as a project's own utility header would be.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                              \
    do {                                                         \
        cudaError_t status_ = (call);                            \
        if (status_ != cudaSuccess) {                            \
            fprintf(stderr, "%s\n", cudaGetErrorString(status_)); \
            exit(1);                                             \
        }                                                        \
    } while (0)

__device__ inline int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <class T> T *deviceBuffer(size_t count) {
    T *buffer = nullptr;
    CHECK(cudaMalloc(&buffer, count * sizeof(T)));
    return buffer;
}

template <class T> cudaArray_t arrayOf(int width, int height, int depth = 0, unsigned flags = 0) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaArray_t array;
    CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, depth), flags));
    return array;
}

template <class T> cudaMipmappedArray_t pyramidOf(int width, int height, int levels) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaMipmappedArray_t pyramid;
    CHECK(cudaMallocMipmappedArray(&pyramid, &format, make_cudaExtent(width, height, 0), levels));
    return pyramid;
}

inline cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

inline cudaResourceDesc resourceOf(cudaMipmappedArray_t pyramid) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = pyramid;
    return resource;
}

template <class T> cudaResourceDesc resourceOf(T *buffer, size_t count) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = buffer;
    resource.res.linear.desc = cudaCreateChannelDesc<T>();
    resource.res.linear.sizeInBytes = count * sizeof(T);
    return resource;
}

inline cudaTextureDesc clamped(cudaTextureFilterMode filter = cudaFilterModePoint,
                               cudaTextureReadMode read = cudaReadModeElementType) {
    cudaTextureDesc sampler = {};
    for (int axis = 0; axis < 3; ++axis) sampler.addressMode[axis] = cudaAddressModeClamp;
    sampler.filterMode = filter;
    sampler.readMode = read;
    return sampler;
}

class Texture {
public:
    Texture(const cudaResourceDesc &resource, const cudaTextureDesc &sampler, const cudaResourceViewDesc *view = nullptr) {
        CHECK(cudaCreateTextureObject(&handle_, &resource, &sampler, view));
    }
    Texture(const Texture &) = delete;
    ~Texture() { cudaDestroyTextureObject(handle_); }
    operator cudaTextureObject_t() const { return handle_; }

private:
    cudaTextureObject_t handle_ = 0;
};

class Surface {
public:
    explicit Surface(cudaArray_t array) {
        const cudaResourceDesc resource = resourceOf(array);
        CHECK(cudaCreateSurfaceObject(&handle_, &resource));
    }
    Surface(const Surface &) = delete;
    ~Surface() { cudaDestroySurfaceObject(handle_); }
    operator cudaSurfaceObject_t() const { return handle_; }

private:
    cudaSurfaceObject_t handle_ = 0;
};
