#include <stdio.h>
#include <string.h>
#include <cuda.h>

__global__ void stamp(CUsurfObject s) { surf2Dwrite(7, s, threadIdx.x * 4, 0); }

int main(int argc, char **argv)
{
    int readonly = argc > 1, writable = !readonly, v = 0;
    CUDA_ARRAY3D_DESCRIPTOR ad = {4, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUarray arr;
    cudaFree(0);
    if (readonly) ad.Flags &= ~CUDA_ARRAY3D_SURFACE_LDST;
    cuArray3DCreate(&arr, &ad);
    if (writable) {
        CUDA_RESOURCE_DESC res;
        CUsurfObject s;
        memset(&res, 0, sizeof res);
        res.resType = CU_RESOURCE_TYPE_ARRAY;
        res.res.array.hArray = arr;
        cuSurfObjectCreate(&s, &res);
        stamp<<<1, 4>>>(s);
        cudaMemcpy2DFromArray(&v, 4, (cudaArray_t)arr, 8, 0, 4, 1, cudaMemcpyDeviceToHost);
        cuSurfObjectDestroy(s);
    }
    printf("%d\n", v);
    cuArrayDestroy(arr);
    return 0;
}
