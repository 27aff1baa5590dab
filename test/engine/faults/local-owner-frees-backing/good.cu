#include <cstdio>
#include <memory>
#include <vector>

struct CudaFree { void operator()(void *p) const { cudaFree(p); } };
using DeviceShorts = std::unique_ptr<short, CudaFree>;

struct Waveform {
    DeviceShorts samples;
    cudaTextureObject_t tex = 0;
};

static void load(Waveform &wave, const std::vector<short> &pcm) {
    const size_t bytes = pcm.size() * sizeof(short);
    short *raw;
    cudaMalloc(&raw, bytes);
    DeviceShorts samples(raw);
    cudaMemcpy(raw, pcm.data(), bytes, cudaMemcpyHostToDevice);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = samples.get();
    res.res.linear.desc = cudaCreateChannelDesc<short>();
    res.res.linear.sizeInBytes = bytes;
    cudaTextureDesc desc{};
    desc.readMode = cudaReadModeNormalizedFloat;
    cudaCreateTextureObject(&wave.tex, &res, &desc, nullptr);
    wave.samples = std::move(samples);
}

__global__ void amplitude(cudaTextureObject_t t) { printf("%.2f\n", tex1Dfetch<float>(t, 5)); }

int main() {
    Waveform tone;
    load(tone, std::vector<short>(64, 16384));
    amplitude<<<1, 1>>>(tone.tex);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(tone.tex);
}
