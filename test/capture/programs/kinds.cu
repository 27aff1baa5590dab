// Every kind of resource, and handles in every place that a kernel can find them.
#include "common.cuh"

struct Inputs {
    int one, zero; // Together they look like handle 1.
    cudaTextureObject_t image;
    const cudaTextureObject_t *more;
    float *out;
};

namespace tables {
__constant__ cudaTextureObject_t curve;
}
static __constant__ float weights[2];
__device__ unsigned visits;

template <int Side> __global__ void mix(Inputs in, cudaSurfaceObject_t target, size_t two)
{
    int x = threadIdx.x, y = threadIdx.y;
    float u = (x + 0.25f) / Side, v = (y + 0.75f) / Side;
    float *out = in.out + (y * Side + x) * 12;
    out[0] = tex2D<float>(in.image, u * 1.5f, v) * weights[in.one];
    out[1] = tex1D<float>(tables::curve, x + 0.5f) + two;
    out[2] = tex3D<float>(in.more[0], x, y, 2);
    out[3] = tex2DLayered<float>(in.more[1], x, y, x % 3);
    out[4] = texCubemap<float>(in.more[2], u - 0.5f, v - 0.5f, 0.25f);
    out[5] = tex2DLod<float>(in.more[3], u, v, x % 3);
    out[6] = tex1Dfetch<float>(in.more[4], y * Side + x);
    out[7] = tex2D<float4>(in.more[5], x, y).y;
    out[8] = tex2D<float4>(in.more[6], x, y).x;
    out[9] = tex2D<float4>(in.more[7], x, y).z;
    out[10] = tex2DLayered<float>(in.more[8], x, y, 0);
    out[11] = tex2D<float4>(in.more[9], x, y).x;
    surf2Dwrite(out[0] + in.zero, target, x * sizeof(float), y);
    atomicAdd(&visits, 1);
}

__global__ void plain(float *out, size_t one) { out[0] += one; }

cudaResourceDesc mipmapped()
{
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 8, 0}, 3));
    for (size_t level = 0; level < 3; level++) {
        cudaArray_t array;
        CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
        fill(array, {8u >> level, 8u >> level, 1}, 200 * level);
    }
    return resource;
}

cudaResourceDesc byteArray(cudaChannelFormatDesc format, size_t side, size_t rowBytes, size_t rows)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    std::vector<unsigned char> bytes(rowBytes * rows);
    for (size_t i = 0; i < bytes.size(); i++) bytes[i] = i * 73 + 5;
    CHECK(cudaMallocArray(&resource.res.array.array, &format, side, side));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, bytes.data(), rowBytes, rowBytes, rows, cudaMemcpyHostToDevice));
    return resource;
}

int main()
{
    cudaTextureDesc smooth = {}, levels = {}, promoted = {};
    smooth.filterMode = cudaFilterModeLinear;
    smooth.normalizedCoords = levels.normalizedCoords = 1;
    smooth.addressMode[0] = cudaAddressModeBorder;
    smooth.borderColor[0] = 7;
    levels.maxMipmapLevelClamp = 2;
    promoted.readMode = cudaReadModeNormalizedFloat;

    float *memory = upload(ramp(1024));
    cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
    linear.res.linear = {memory + 128, cudaCreateChannelDesc<float>(), 64 * sizeof(float)};
    pitched.res.pitch2D = {memory, cudaCreateChannelDesc<uchar4>(), 8, 8, 64};
    cudaResourceViewDesc blocks = {cudaResViewFormatUnsignedBlockCompressed1, 8, 8};
    cudaResourceViewDesc lastLayers = {cudaResViewFormatFloat1, 8, 8, 3, 0, 0, 1, 2};
    cudaResourceDesc layered = floatArray(8, 8, 3, cudaArrayLayered, 2);

    Inputs in = {1, 0, textureOf(floatArray(8, 8, 0), smooth)};
    in.more = upload<cudaTextureObject_t>({
        textureOf(floatArray(8, 8, 4, 0, 1)),
        textureOf(layered),
        textureOf(floatArray(4, 4, 6, cudaArrayCubemap, 3), levels),
        textureOf(mipmapped(), levels),
        textureOf(linear),
        textureOf(pitched, promoted),
        textureOf(byteArray(cudaCreateChannelDesc<uint2>(), 2, 16, 2), {}, &blocks),
        textureOf(byteArray(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed3>(), 8, 32, 2), promoted),
        textureOf(layered, {}, &lastLayers),
        textureOf(byteArray(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(), 8, 32, 8), promoted),
    });
    in.out = upload(std::vector<float>(8 * 8 * 12 + 4)) + 4;

    cudaTextureObject_t curve = textureOf(floatArray(8, 0, 0, 0, 4));
    const float factors[] = {0.5f, 2};
    CHECK(cudaMemcpyToSymbol(tables::curve, &curve, sizeof curve));
    CHECK(cudaMemcpyToSymbol(weights, factors, sizeof factors));
    cudaResourceDesc writable = floatArray(8, 8, 0, cudaArraySurfaceLoadStore, 5);
    cudaSurfaceObject_t target;
    CHECK(cudaCreateSurfaceObject(&target, &writable));

    for (size_t turn = 1; turn <= 3; turn++) {
        mix<8><<<1, dim3(8, 8)>>>(in, target, turn);
        plain<<<1, 1>>>(in.out, 1);
    }
    printSum(in.out, 8 * 8 * 12);
}
