#include <cstdio>
#include <memory>

enum class Usage { Sampled, Storage };
struct FreeArray { void operator()(cudaArray *a) const { cudaFreeArray(a); } };
using ArrayPtr = std::unique_ptr<cudaArray, FreeArray>;

template <class T> ArrayPtr allocate(int w, int h, Usage usage = Usage::Sampled) {
    const auto format = cudaCreateChannelDesc<T>();
    cudaArray_t raw;
    cudaMallocArray(&raw, &format, w, h, usage == Usage::Storage ? cudaArraySurfaceLoadStore : cudaArrayDefault);
    return ArrayPtr(raw);
}

__global__ void label(cudaSurfaceObject_t ids) { surf2Dwrite(int(threadIdx.x) + 1, ids, threadIdx.x * sizeof(int), 0); }

int main() {
    auto ids = allocate<int>(4, 4, Usage::Storage);
    unsigned flags = 0;
    cudaArrayGetInfo(nullptr, nullptr, &flags, ids.get());
    printf("flags %u\n", flags);

    cudaResourceDesc res{};
    res.resType = cudaResourceTypeArray;
    res.res.array.array = ids.get();
    cudaSurfaceObject_t surface = 0;
    puts(cudaGetErrorName(cudaCreateSurfaceObject(&surface, &res)));
    label<<<1, 4>>>(surface);
    int row[4] = {};
    cudaMemcpy2DFromArray(row, sizeof row, ids.get(), 0, 0, sizeof row, 1, cudaMemcpyDeviceToHost);
    printf("%d %d\n", row[0], row[3]);
    cudaDestroySurfaceObject(surface);
}
