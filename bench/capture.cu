// `launches` prints the microseconds that a launch takes; `volume` launches one kernel on a 512 MB volume.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

__global__ void probe(cudaTextureObject_t volume, float *out) { out[threadIdx.x] = tex3D<float>(volume, threadIdx.x, 1, 1); }

int main(int, char **argv)
{
    const bool isVolume = argv[1] == std::string("volume");
    const size_t side = isVolume ? 512 : 8;
    std::vector<float> texels(side * side * side);
    for (size_t i = 0; i < texels.size(); i++) texels[i] = i & 0xffff;

    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&resource.res.array.array, &format, {side, side, side});
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), side * sizeof(float), side, side);
    copy.dstArray = resource.res.array.array;
    copy.extent = {side, side, side};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    cudaTextureDesc sampler = {};
    cudaTextureObject_t volume;
    cudaCreateTextureObject(&volume, &resource, &sampler, nullptr);
    float *out;
    cudaMalloc(&out, 32 * sizeof(float));

    // A batch fits in the driver's queue, so its time is that of the calls and not of the kernels.
    const int batch = isVolume ? 1 : 200;
    std::vector<double> times(isVolume ? 1 : 501);
    for (double &microseconds : times) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < batch; i++) probe<<<1, 32>>>(volume, out);
        microseconds = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / batch;
        cudaDeviceSynchronize();
    }
    std::sort(times.begin(), times.end());
    printf("%.3f\n", times[times.size() / 2]);
    cudaDestroyTextureObject(volume);
    return cudaGetLastError();
}
