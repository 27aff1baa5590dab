// Small programs for the tests of the command line, the language server and the editor.

export const kernelFile = `#include "blur.cuh"

__global__ void blur(float *out, cudaTextureObject_t image, int width)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = tex2D<float>(image, x, y);
}
`;

export const hostFile = `#include "blur.cuh"

int main()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, 64, 64);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = cudaAddressModeClamp;
    sampler.addressMode[1] = cudaAddressModeClamp;
    sampler.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t image;
    cudaCreateTextureObject(&image, &resource, &sampler, nullptr);
    float *out;
    cudaMalloc(&out, 64 * 64 * sizeof(float));
    blur<<<dim3(4, 4), dim3(16, 16)>>>(out, image, 64);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(image);
}
`;

export const pointFilteringHostFile = hostFile.replace('cudaFilterModeLinear', 'cudaFilterModePoint');

/** blur.cu misses the half texel, which only main.cu can show. */
export const blurProject = {
  'blur.cuh': '#pragma once\n__global__ void blur(float *out, cudaTextureObject_t image, int width);\n',
  'blur.cu': kernelFile,
  'main.cu': hostFile,
};

/** The same program in one file, with a fault that has a safe fix: its descriptor is not initialized. */
export const uninitializedProgram = (kernelFile.replace('x, y)', 'x + 0.25f, y + 0.25f)') + hostFile)
  .replaceAll('#include "blur.cuh"\n', '')
  .replace('sampler = {};', 'sampler;');

export const legacyProject = {
  'table.cuh':
    '#pragma once\ntexture<float, 1> table;\n__device__ float lookUp(int i) { return tex1Dfetch(table, i); }\n',
  'legacy.cu': `#include "table.cuh"

__global__ void gather(float *out) { out[threadIdx.x] = lookUp(threadIdx.x); }

void run(float *in, float *out)
{
    cudaBindTexture(0, table, in, 32 * sizeof(float));
    gather<<<1, 32>>>(out);
    cudaUnbindTexture(table);
}
`,
};

/** The bytes of a file saved as Latin-1, which are not valid UTF-8. */
export function withLatin1Comment(text: string) {
  return Buffer.from(`// Größe in µm\n${text}`, 'latin1');
}
