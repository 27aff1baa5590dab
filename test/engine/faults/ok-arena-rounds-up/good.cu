#include <stdio.h>

struct Arena { char *base; size_t used; };

static void roundUp(size_t *n, size_t to) { while (*n % to) ++*n; }

static void *take(struct Arena *a, size_t bytes)
{
    roundUp(&a->used, 512);
    a->used += bytes;
    return a->base + a->used - bytes;
}

__global__ void pairSum(cudaTextureObject_t t, float *out)
{
    out[threadIdx.x] = tex2D<float>(t, threadIdx.x, 0) + tex2D<float>(t, threadIdx.x + 1, 1);
}

int main(void)
{
    float px[50];
    for (int i = 0; i < 50; i++) px[i] = (float)i;
    struct Arena arena = {NULL, 0};
    cudaMalloc((void **)&arena.base, 4096);
    size_t pitch = 25 * sizeof(float);
    roundUp(&pitch, 32);
    float *out = (float *)take(&arena, 5 * sizeof(float));
    float *img = (float *)take(&arena, 2 * pitch);
    cudaMemcpy2D(img, pitch, px, 100, 100, 2, cudaMemcpyHostToDevice);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypePitch2D;
    res.res.pitch2D.devPtr = img;
    res.res.pitch2D.desc = cudaCreateChannelDesc<float>();
    res.res.pitch2D.width = 25;
    res.res.pitch2D.height = 2;
    res.res.pitch2D.pitchInBytes = pitch;
    cudaTextureDesc td = {};
    td.addressMode[0] = td.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &td, NULL);
    pairSum<<<1, 5>>>(tex, out);
    cudaMemcpy(px, out, 5 * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%g\n", px[4]);
    cudaDestroyTextureObject(tex);
    cudaFree(arena.base);
    return 0;
}
