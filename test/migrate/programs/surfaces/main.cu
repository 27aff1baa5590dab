#include "../kit.h"

typedef surface<void, cudaSurfaceType2D> Canvas;
Canvas front, back;
surface<void, 3> block;
texture<short, cudaTextureType1DLayered, cudaReadModeNormalizedFloat> rows;

template <class T> __device__ T peek(Canvas canvas, int x) {
  T value;
  surf2Dread(&value, canvas, x * sizeof(T), 1, cudaBoundaryModeClamp);
  return value;
}

__global__ void step() { surf2Dwrite(peek<float>(front, threadIdx.x + 1) + 1, back, threadIdx.x * 4, 1); }
__global__ void mark() { surf3Dwrite<uchar4>(make_uchar4(1, 2, threadIdx.x, 4), block, threadIdx.x * 4, 1, 1); }
__global__ void read(float* out) {
  const int x = threadIdx.x;
  out[x] = surf2Dread<float>(back, x * 8, 1, cudaBoundaryModeZero) + surf3Dread<uchar4>(block, x * 4, 1, 1).z +
           tex1DLayered(rows, x * 1.6f - 1, x);
}

static void attach(const surfaceReference* target, cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaGetChannelDesc(&format, array);
  cudaBindSurfaceToArray(target, array, &format);
}

int main() {
  float* out = table<float>(4, 0);
  cudaArray_t pages[] = {picture<float>(4, 4, 1, cudaArraySurfaceLoadStore),
                         picture<float>(4, 4, 2, cudaArraySurfaceLoadStore)}, cube, layers;
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<uchar4>();
  cudaMalloc3DArray(&cube, &bytes, make_cudaExtent(4, 2, 2), cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(block, cube, bytes);
  cudaMalloc3DArray(&layers, &rows.channelDesc, make_cudaExtent(4, 0, 2), cudaArrayLayered);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(table<short>(8, 3), 8, 4, 1);
  copy.dstArray = layers;
  copy.extent = make_cudaExtent(4, 1, 2);
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);
  rows.filterMode = cudaFilterModeLinear;
  rows.addressMode[0] = rows.addressMode[1] = rows.addressMode[2] = cudaAddressModeBorder;
  cudaBindTextureToArray(rows, layers);
  mark<<<1, 4>>>();
  for (int turn = 0; turn < 5001; turn++) {
    attach(&front, pages[turn % 2]);
    attach(&back, pages[1 - turn % 2]);
    step<<<1, 4>>>();
  }
  read<<<1, 4>>>(out);
  show("read", out);
}
