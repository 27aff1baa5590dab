#include <stdio.h>
#include <string.h>

/* Face i lies between cells i - 1 and i: the filter returns their mean. */
__global__ void faceDensity(cudaTextureObject_t cells, int row)
{
    int face = threadIdx.x + 1;
    float rho = tex2D<float>(cells, (float)face, row + 0.5f);
    float left = tex2D<float>(cells, face - 0.5f, row + 0.5f);
    printf("face %d: %g (upwind %g)\n", face, rho, left);
}

int main(void)
{
    float rho[16];
    for (int i = 0; i < 16; i++) rho[i] = 1.0f + i;
    cudaChannelFormatDesc gridFmt = cudaCreateChannelDesc<float>();
    cudaArray_t grid;
    cudaMallocArray(&grid, &gridFmt, 4, 4);
    cudaMemcpy2DToArray(grid, 0, 0, rho, 4 * sizeof(float), 4 * sizeof(float), 4, cudaMemcpyHostToDevice);
    cudaResourceDesc res;
    memset(&res, 0, sizeof(res));
    res.resType = cudaResourceTypeArray;
    res.res.array.array = grid;
    cudaTextureDesc td;
    memset(&td, 0, sizeof(td));
    td.addressMode[0] = td.addressMode[1] = cudaAddressModeClamp;
    td.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t cells = 0;
    cudaCreateTextureObject(&cells, &res, &td, NULL);
    faceDensity<<<1, 3>>>(cells, 1);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(cells);
    cudaFreeArray(grid);
    return 0;
}
