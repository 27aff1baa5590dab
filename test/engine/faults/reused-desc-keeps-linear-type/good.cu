#include <cstdio>

struct Inputs { cudaTextureObject_t gains, image; };

__global__ void apply(Inputs in) {
    printf("%g\n", tex1Dfetch<float>(in.gains, 0) * tex2D<float>(in.image, 1.5f, 1.5f));
}

int main() {
    const float gain = 2.f, pixels[2][2] = {{1, 2}, {3, 4}};
    float *d_gain, *d_image;
    size_t pitch;
    cudaMalloc(&d_gain, sizeof gain);
    cudaMemcpy(d_gain, &gain, sizeof gain, cudaMemcpyHostToDevice);
    cudaMallocPitch(&d_image, &pitch, sizeof pixels[0], 2);
    cudaMemcpy2D(d_image, pitch, pixels, sizeof pixels[0], sizeof pixels[0], 2, cudaMemcpyHostToDevice);

    Inputs in{};
    cudaTextureDesc td{};
    cudaResourceDesc rd{};
    rd.resType = cudaResourceTypeLinear;
    rd.res.linear = {d_gain, cudaCreateChannelDesc<float>(), sizeof gain};
    cudaCreateTextureObject(&in.gains, &rd, &td, nullptr);

    rd.resType = cudaResourceTypePitch2D;
    auto &plane = rd.res.pitch2D;
    plane.devPtr = d_image;
    plane.desc = cudaCreateChannelDesc<float>();
    plane.width = plane.height = 2;
    plane.pitchInBytes = pitch;
    cudaCreateTextureObject(&in.image, &rd, &td, nullptr);

    apply<<<1, 1>>>(in);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDestroyTextureObject(in.gains);
    cudaDestroyTextureObject(in.image);
    cudaFree(d_gain);
    cudaFree(d_image);
}
