#include "../kit.h"

texture<unsigned char, 2> bytes;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;
texture<char, 1> signs;
texture<float, cudaTextureType1DLayered> strips;
texture<float, 3> volume;
surface<void, cudaSurfaceType3D> volumeOut;

__device__ void put(surface<void, 3> target, float value, int x) { surf3Dwrite(value, target, x * 4, 1, 1); }
__global__ void fill() { put(volumeOut, threadIdx.x * 3 + 1, threadIdx.x); }

__global__ void probe(float* out) {
  const uchar4 corners = tex2Dgather(bytes, 2, 2, 0);
  out[0] = corners.x + 256 * corners.z;
  out[1] = tex2Dgather(shades, 2, 2).y;
  out[2] = tex1Dfetch(signs, 0);
  out[3] = tex1DLayered(strips, 1.5f, 1);
  out[4] = tex3D(volume, 2.5f, 1.5f, 1.5f) + surf3Dread<float>(volumeOut, 4, 1, 1);
}

int main() {
  float* out = table<float>(5, 0);
  cudaArray_t gathered = picture<unsigned char>(8, 8, 1, cudaArrayTextureGather), layers, cube;
  cudaBindTextureToArray(bytes, gathered);
  cudaBindTextureToArray(shades, gathered);
  char* negative = table<char>(4, 0);
  cudaMemset(negative, -5, 4);
  cudaBindTexture(0, signs, negative, 4);

  cudaMalloc3DArray(&layers, &strips.channelDesc, make_cudaExtent(4, 0, 2), cudaArrayLayered);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(table<float>(8, 2), 16, 4, 1);
  copy.dstArray = layers;
  copy.extent = make_cudaExtent(4, 1, 2);
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);
  cudaBindTextureToArray(strips, layers);

  cudaMalloc3DArray(&cube, &volume.channelDesc, make_cudaExtent(4, 4, 4), cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(volumeOut, cube);
  cudaBindTextureToArray(volume, cube);
  fill<<<1, 4>>>();
  probe<<<1, 1>>>(out);
  show("probe", out, 5);
}
