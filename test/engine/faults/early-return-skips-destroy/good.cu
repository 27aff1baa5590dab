#include <cstdio>
#include <cstring>

__managed__ int found;

__global__ void search(cudaTextureObject_t words, int needle) {
    if (tex1Dfetch<int>(words, threadIdx.x) == needle) found = threadIdx.x;
}

static int indexOf(int *d_words, int n, int needle) {
    cudaResourceDesc res;
    memset(&res, 0, sizeof(res));
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = d_words;
    res.res.linear.desc = cudaCreateChannelDesc<int>();
    res.res.linear.sizeInBytes = n * sizeof(int);
    cudaTextureDesc desc{};
    cudaTextureObject_t words;
    if (cudaCreateTextureObject(&words, &res, &desc, nullptr) != cudaSuccess) return -1;
    printf("handle %llu\n", words);

    found = -1;
    search<<<1, n>>>(words, needle);
    cudaDeviceSynchronize();
    if (found >= 0) {
        printf("%d is at %d\n", needle, found);
        cudaDestroyTextureObject(words);
        return found;
    }
    printf("%d is absent\n", needle);
    cudaDestroyTextureObject(words);
    return -1;
}

int main() {
    const int words[4] = {3, 1, 4, 5};
    int *d_words;
    cudaMalloc(&d_words, sizeof words);
    cudaMemcpy(d_words, words, sizeof words, cudaMemcpyHostToDevice);
    for (int needle = 1; needle <= 5; ++needle) indexOf(d_words, 4, needle);
    cudaFree(d_words);
}
