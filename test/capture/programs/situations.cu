// One situation for each name that can be given as the argument.
#include <csignal>
#include <string>
#include "common.cuh"

__global__ void copy(cudaTextureObject_t source, float *out) { out[threadIdx.x] = tex1Dfetch<float>(source, threadIdx.x); }

__global__ void fillSlowly(float *values)
{
    for (int naps = 0; naps < 300; naps++) __nanosleep(1000000);
    values[threadIdx.x] = 5;
}

int main(int, char **argv)
{
    const std::string situation = argv[1];
    float *in = upload(ramp(256)), *out = upload(ramp(32));
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in, cudaCreateChannelDesc<float>(), 32 * sizeof(float)};
    cudaTextureObject_t source = textureOf(resource), refused;
    cudaTextureDesc sampler = {};
    cudaStream_t first, second;
    CHECK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));

    if (situation == "streams") {
        cudaEvent_t filled;
        CHECK(cudaEventCreate(&filled));
        copy<<<1, 32, 0, second>>>(source, out);
        fillSlowly<<<1, 32, 0, first>>>(in);
        CHECK(cudaEventRecord(filled, first));
        CHECK(cudaStreamWaitEvent(second, filled));
    }
    if (situation == "crash") raise(SIGSEGV);
    if (situation == "fault") out = nullptr;
    if (situation == "destroyed") cudaDestroyTextureObject(source);
    if (situation == "freed") cudaFree(in);
    if (situation == "misaligned") resource.res.linear.devPtr = in + 3;
    if (situation == "wide") resource = {cudaResourceTypePitch2D}, resource.res.pitch2D = {in, cudaCreateChannelDesc<float>(), 1 << 20, 1, 4 << 20};
    if (situation == "misaligned" || situation == "wide") return cudaCreateTextureObject(&refused, &resource, &sampler, nullptr) ? cudaDestroyTextureObject(source) : 8;

    if (situation == "graph") CHECK(cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal));
    copy<<<1, 32, 0, second>>>(source, out);
    if (situation == "graph") {
        cudaGraph_t graph;
        cudaGraphExec_t ready;
        CHECK(cudaStreamEndCapture(second, &graph));
        CHECK(cudaGraphInstantiate(&ready, graph, 0));
        CHECK(cudaGraphLaunch(ready, second));
    }
    CHECK(cudaDeviceSynchronize());
    printSum(out, 32);
    if (situation != "leak" && situation != "destroyed") CHECK(cudaDestroyTextureObject(source));
    return situation == "status" ? 7 : 0;
}
