import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('fetch-resource-mismatch');

test('faulty: tex2D on linear memory', () => {
  const found = faultsOf(`
    __global__ void blur(cudaTextureObject_t image, float *out, int width) {
        out[row() * width + column()] = ⟨tex2D<float>(image, column(), row()) → tex1Dfetch<float>(image, row() * width + column())⟩;
    }
    int main() {
        Texture image(resourceOf(deviceBuffer<float>(16 * 16), 16 * 16), clamped());
        blur<<<1, dim3(16, 16)>>>(image, deviceBuffer<float>(16 * 16), 16);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:3 tex2D<float>(image, column(), row())"`);
});

test('faulty: tex1Dfetch on pitched memory, made by a helper with an out-parameter', () => {
  const found = faultsOf(`
    void bindPitched(cudaTextureObject_t &out, float *data, size_t width, size_t height, size_t pitch) {
        cudaResourceDesc res{};
        res.resType = cudaResourceTypePitch2D;
        auto &plane = res.res.pitch2D;
        plane.devPtr = data;
        plane.desc = cudaCreateChannelDesc<float>();
        plane.width = width;
        plane.height = height;
        plane.pitchInBytes = pitch;
        cudaTextureDesc desc{};
        cudaCreateTextureObject(&out, &res, &desc, nullptr);
    }
    __global__ void trace(cudaTextureObject_t matrix, float *out, int stride) {
        atomicAdd(out, ⟨tex1Dfetch<float>(matrix, column() * stride + column()) → tex2D<float>(matrix, column(), column())⟩);
    }
    int main() {
        float *data;
        size_t pitch;
        cudaMallocPitch(&data, &pitch, 50 * sizeof(float), 50);
        cudaTextureObject_t matrix;
        bindPitched(matrix, data, 50, 50, pitch);
        trace<<<1, 50>>>(matrix, deviceBuffer<float>(1), pitch / sizeof(float));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(matrix);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:15 tex1Dfetch<float>(matrix, column() * stride + column())"`);
});

test('correct: tex2D on a 1D array, and tex1D on a 2D one', () => {
  expectCorrect(`
    __global__ void both(cudaTextureObject_t line, cudaTextureObject_t strip, float *out) {
        out[column()] = tex2D<float>(line, column(), 0) + tex1D<float>(strip, column());
    }
    int main() {
        Texture line(resourceOf(arrayOf<float>(64, 0)), clamped()), strip(resourceOf(arrayOf<float>(64, 1)), clamped());
        both<<<1, 64>>>(line, strip, deviceBuffer<float>(64));
    }
  `);
});

test('correct: a fetch that follows the same flag as the resource', () => {
  expectCorrect(`
    __global__ void read(cudaTextureObject_t data, bool inArray, float *out) {
        out[column()] = inArray ? tex1D<float>(data, column()) : tex1Dfetch<float>(data, column());
    }
    int main(int, char **argv) {
        const size_t count = atoi(argv[1]);
        const bool inArray = count <= 65536;
        Texture data(inArray ? resourceOf(arrayOf<float>(count, 0)) : resourceOf(deviceBuffer<float>(count), count), clamped());
        read<<<1, 64>>>(data, inArray, deviceBuffer<float>(64));
    }
  `);
});
