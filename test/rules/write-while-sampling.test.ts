import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('write-while-sampling');

test('faulty: pointers swapped without their textures', () => {
  const found = faultsOf(`
    #include <utility>
    __global__ void jacobi(cudaTextureObject_t from, float *to) { to[column()] = 0.5f * (tex1Dfetch<float>(from, column() - 1) + tex1Dfetch<float>(from, column() + 1)); }
    int main() {
        float *current = deviceBuffer<float>(4096), *next = deviceBuffer<float>(4096);
        Texture first(resourceOf(current, 4096), clamped()), second(resourceOf(next, 4096), clamped());
        cudaTextureObject_t from = first, spare = second;
        for (int step = 0; step < 50; ++step) {
            jacobi<<<16, 256>>>(from, next);
            std::swap(current, next);
            ⟨ → std::swap(from, spare);⟩
        }
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"warning main.cu:3 to[column()] = 0.5f * (tex1Dfetch<float>(from, column() - 1) + tex1Dfetch<float>(from, column() + 1))"`,
  );
});

test('faulty: a pitched image in a struct, written through a row pointer', () => {
  const found = faultsOf(`
    struct Plane { float *data; size_t pitch; cudaTextureObject_t texture; };
    __device__ float *rowOf(const Plane &plane, int y) { return (float *)((char *)plane.data + y * plane.pitch); }
    __global__ void shiftDown(Plane from, Plane to) { rowOf(to, row())[column()] = tex2D<float>(from.texture, column(), row() - 1); }
    Plane makePlane(size_t width, size_t height) {
        Plane plane;
        cudaMallocPitch(&plane.data, &plane.pitch, width * sizeof(float), height);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {plane.data, cudaCreateChannelDesc<float>(), width, height, plane.pitch};
        cudaTextureDesc desc = clamped();
        cudaCreateTextureObject(&plane.texture, &res, &desc, nullptr);
        return plane;
    }
    int main() {
        Plane a = makePlane(64, 64), b = makePlane(64, 64);
        shiftDown<<<dim3(4, 4), dim3(16, 16)>>>(a, ⟨a → b⟩);
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(a.texture);
        cudaDestroyTextureObject(b.texture);
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"warning main.cu:4 rowOf(to, row())[column()] = tex2D<float>(from.texture, column(), row() - 1)"`,
  );
});

test('correct: ping-pong by index', () => {
  expectCorrect(`
    __global__ void jacobi(cudaTextureObject_t from, float *to) { to[column()] = tex1Dfetch<float>(from, column() - 1); }
    int main(int argc, char **) {
        float *buffers[2];
        cudaTextureObject_t textures[2];
        for (int i = 0; i < 2; ++i) {
            buffers[i] = deviceBuffer<float>(4096);
            auto res = resourceOf(buffers[i], 4096);
            cudaTextureDesc desc{};
            cudaCreateTextureObject(&textures[i], &res, &desc, nullptr);
        }
        for (int step = 0; step < argc * 100; ++step) jacobi<<<16, 256>>>(textures[step & 1], buffers[1 - (step & 1)]);
        cudaDeviceSynchronize();
        for (int i = 0; i < 2; ++i) cudaDestroyTextureObject(textures[i]);
    }
  `);
});

test('correct: each thread updates only the element that it read', () => {
  expectCorrect(`
    __global__ void brighten(cudaTextureObject_t in, float *same) {
        const int i = column();
        same[i] = 2 * tex1Dfetch<float>(in, i);
    }
    int main() {
        float *pixels = deviceBuffer<float>(4096);
        Texture in(resourceOf(pixels, 4096), clamped());
        brighten<<<16, 256>>>(in, pixels);
    }
  `);
});

test('correct: two halves of one allocation', () => {
  expectCorrect(`
    __global__ void reverse(cudaTextureObject_t in, float *out) { out[column()] = tex1Dfetch<float>(in, 1023 - column()); }
    int main() {
        float *pool = deviceBuffer<float>(2048);
        Texture in(resourceOf(pool, 1024), clamped());
        reverse<<<4, 256>>>(in, pool + 1024);
    }
  `);
});

test('correct: written by one launch and sampled by the next', () => {
  expectCorrect(`
    __global__ void fill(float *values) { values[column()] = column(); }
    __global__ void check(cudaTextureObject_t values, const float *same, int *errors) { if (tex1Dfetch<float>(values, column() ^ 1) != same[column() ^ 1]) atomicAdd(errors, 1); }
    int main() {
        float *values = deviceBuffer<float>(1024);
        Texture texture(resourceOf(values, 1024), clamped());
        fill<<<4, 256>>>(values);
        check<<<4, 256>>>(texture, values, deviceBuffer<int>(1));
    }
  `);
});
