import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('texture-leak');

test('faulty: an early return', () => {
  const found = faultsOf(`
    __global__ void find(cudaTextureObject_t keys, int *found) { if (tex1Dfetch<int>(keys, column()) == 7) *found = 1; }
    bool contains(int *keys, int *flag) {
        cudaResourceDesc res = resourceOf(keys, 64);
        cudaTextureDesc desc = {};
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        find<<<1, 64>>>(texture, flag);
        int found;
        cudaMemcpy(&found, flag, sizeof found, cudaMemcpyDeviceToHost);
        ⟨if (!found) return false; → ⟩
        cudaDestroyTextureObject(texture);
        return found;
    }
    int main() { for (int i = 0; i < 100; ++i) contains(deviceBuffer<int>(64), deviceBuffer<int>(1)); }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 cudaCreateTextureObject(&texture, &res, &desc, nullptr)
      unsafe fix:
        if (!found) { cudaDestroyTextureObject(texture); return false; }"
  `);
});

test('faulty: a resize that replaces a member', () => {
  const found = faultsOf(`
    struct Target {
        cudaArray_t array = nullptr;
        cudaSurfaceObject_t surface = 0;
        void resize(int width, int height) {
            ⟨ → if (surface) cudaDestroySurfaceObject(surface);⟩
            if (array) cudaFreeArray(array);
            array = arrayOf<uchar4>(width, height, 0, cudaArraySurfaceLoadStore);
            auto res = resourceOf(array);
            cudaCreateSurfaceObject(&surface, &res);
        }
        ~Target() { cudaDestroySurfaceObject(surface); cudaFreeArray(array); }
    };
    int main() {
        Target target;
        target.resize(640, 480);
        target.resize(800, 600);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:10 cudaCreateSurfaceObject(&surface, &res)"`);
});

test("faulty: a factory's result passed straight to a launch", () => {
  const found = faultsOf(`
    static cudaTextureObject_t view(float *data, size_t count) {
        auto res = resourceOf(data, count);
        cudaTextureDesc desc{};
        cudaTextureObject_t made;
        cudaCreateTextureObject(&made, &res, &desc, nullptr);
        return made;
    }
    __global__ void scale(cudaTextureObject_t in, float *out) { out[column()] = 2 * tex1Dfetch<float>(in, column()); }
    void step(float *in, float *out) {
        ⟨scale<<<1, 64>>>(view(in, 64), out); → auto texture = view(in, 64); scale<<<1, 64>>>(texture, out); cudaDeviceSynchronize(); cudaDestroyTextureObject(texture);⟩
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:6 cudaCreateTextureObject(&made, &res, &desc, nullptr)"`);
});

test('faulty: a toggle that makes the object again, from a callback', () => {
  const found = faultsOf(`
    static cudaTextureObject_t g_volume;
    static cudaArray_t g_array;
    void setFilter(bool smooth) {
        auto res = resourceOf(g_array);
        auto desc = clamped(smooth ? cudaFilterModeLinear : cudaFilterModePoint);
        ⟨ → if (g_volume) cudaDestroyTextureObject(g_volume);⟩
        cudaCreateTextureObject(&g_volume, &res, &desc, nullptr);
    }
    int main() {
        g_array = arrayOf<float>(8, 8, 8);
        setFilter(true);
        for (int key; (key = getchar()) != EOF;) setFilter(key == 'f');
        cudaDestroyTextureObject(g_volume);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:8 cudaCreateTextureObject(&g_volume, &res, &desc, nullptr)"`);
});

test('faulty: a vector cleared every frame', () => {
  const found = faultsOf(`
    int main() {
        std::vector<cudaTextureObject_t> levels;
        auto res = resourceOf(arrayOf<float>(8, 8));
        auto desc = clamped();
        for (int frame = 0; frame < 1000; ++frame) {
            for (int level = 0; level < 3; ++level) {
                cudaTextureObject_t made;
                cudaCreateTextureObject(&made, &res, &desc, nullptr);
                levels.push_back(made);
            }
            ⟨ → for (auto level : levels) cudaDestroyTextureObject(level);⟩
            levels.clear();
        }
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 cudaCreateTextureObject(&made, &res, &desc, nullptr)
      unsafe fix:
        cudaDestroyTextureObject(made);"
  `);
});

test('correct: a scope guard', () => {
  expectCorrect(`
    template <class F> struct Guard { F run; ~Guard() { run(); } };
    template <class F> Guard<F> atExit(F run) { return {run}; }
    void step(cudaArray_t array, bool skip) {
        auto res = resourceOf(array);
        auto desc = clamped();
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        auto guard = atExit([&] { cudaDestroyTextureObject(texture); });
        if (skip) return;
        cudaDeviceSynchronize();
    }
  `);
});

test('correct: a cache in a map', () => {
  expectCorrect(`
    #include <map>
    cudaTextureObject_t textureFor(cudaArray_t array) {
        static std::map<cudaArray_t, cudaTextureObject_t> cache;
        auto found = cache.find(array);
        if (found != cache.end()) return found->second;
        auto res = resourceOf(array);
        auto desc = clamped();
        cudaTextureObject_t made;
        cudaCreateTextureObject(&made, &res, &desc, nullptr);
        cache.emplace(array, made);
        return made;
    }
    int main() {
        cudaArray_t array = arrayOf<float>(8, 8);
        for (int i = 0; i < 100; ++i) textureFor(array);
    }
  `);
});

test('correct: made once, on first use', () => {
  expectCorrect(`
    __global__ void use(cudaTextureObject_t table, float *out) { out[column()] = tex1Dfetch<float>(table, column()); }
    void apply(float *out) {
        static cudaTextureObject_t table = 0;
        if (!table) {
            auto res = resourceOf(deviceBuffer<float>(64), 64);
            cudaTextureDesc desc{};
            cudaCreateTextureObject(&table, &res, &desc, nullptr);
        }
        use<<<1, 64>>>(table, out);
    }
    int main() { for (int i = 0; i < 100; ++i) apply(deviceBuffer<float>(64)); }
  `);
});

test('correct: a return because the creation failed', () => {
  expectCorrect(`
    cudaError_t step(cudaArray_t array) {
        auto res = resourceOf(array);
        auto desc = clamped();
        cudaTextureObject_t texture;
        const cudaError_t status = cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        if (status != cudaSuccess) return status;
        return cudaDestroyTextureObject(texture);
    }
  `);
});

test('correct: clean-up behind a label', () => {
  expectCorrect(`
    int filter(cudaArray_t array) {
        int result = -1;
        cudaTextureObject_t texture = 0;
        cudaResourceDesc res = resourceOf(array);
        cudaTextureDesc desc = clamped();
        if (cudaCreateTextureObject(&texture, &res, &desc, NULL) != cudaSuccess) goto done;
        if (cudaDeviceSynchronize() != cudaSuccess) goto done;
        result = 0;
    done:
        if (texture) cudaDestroyTextureObject(texture);
        return result;
    }
  `);
});

test('correct: handed to a callback that runs when the stream gets there', () => {
  expectCorrect(`
    #include <cstdint>
    void retire(cudaStream_t stream, void *handle);
    void submit(cudaArray_t array, cudaStream_t stream) {
        auto res = resourceOf(array);
        auto desc = clamped();
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        retire(stream, reinterpret_cast<void *>(static_cast<uintptr_t>(texture)));
    }
  `);
});
