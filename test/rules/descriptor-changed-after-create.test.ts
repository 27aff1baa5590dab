import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('descriptor-changed-after-create');

test('faulty: globals, set up in one function and changed in another', () => {
  const found = faultsOf(`
    static cudaTextureDesc g_desc;
    static cudaTextureObject_t g_image;
    __global__ void pad(cudaTextureObject_t image, float *out) { out[column()] = tex1D<float>(image, column() - 8); }
    void initTexture(cudaArray_t array) {
        cudaResourceDesc res = resourceOf(array);
        cudaCreateTextureObject(&g_image, &res, &g_desc, nullptr);
    }
    void useZeroPadding() { g_desc.addressMode[0] = cudaAddressModeBorder; }
    int main() {
        ⟨ → useZeroPadding();⟩
        initTexture(arrayOf<float>(48, 0));
        ⟨useZeroPadding(); → ⟩
        pad<<<1, 64>>>(g_image, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(g_image);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:9 g_desc.addressMode[0] = cudaAddressModeBorder"`);
});

test('correct: one descriptor changed for each of several objects', () => {
  expectCorrect(`
    __global__ void compare(cudaTextureObject_t a, cudaTextureObject_t b, float *out) { out[column()] = tex1D<float>(a, column() * 0.3f) - tex1D<float>(b, column() * 0.3f); }
    int main() {
        cudaResourceDesc res = resourceOf(arrayOf<float>(32, 0));
        cudaTextureDesc desc = clamped();
        cudaTextureObject_t variants[2];
        for (int i = 0; i < 2; ++i) {
            cudaCreateTextureObject(&variants[i], &res, &desc, nullptr);
            desc.filterMode = cudaFilterModeLinear;
        }
        compare<<<1, 64>>>(variants[0], variants[1], deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        for (auto variant : variants) cudaDestroyTextureObject(variant);
    }
  `);
});

test('correct: a resource descriptor reused for a surface', () => {
  expectCorrect(`
    int main() {
        cudaResourceDesc res = resourceOf(arrayOf<float>(8, 8));
        Texture in(res, clamped());
        res.res.array.array = arrayOf<float>(8, 8, 0, cudaArraySurfaceLoadStore);
        cudaSurfaceObject_t out;
        cudaCreateSurfaceObject(&out, &res);
        cudaDestroySurfaceObject(out);
    }
  `);
});

test('faulty: a subclass that comes after its base has created the object', () => {
  const found = faultsOf(`
    struct Signal {
        cudaTextureDesc desc = clamped();
        cudaTextureObject_t handle;
        Signal(cudaArray_t array) {
            const cudaResourceDesc res = resourceOf(array);
            cudaCreateTextureObject(&handle, &res, &desc, nullptr);
        }
        ~Signal() { cudaDestroyTextureObject(handle); }
    };
    struct Padded : Signal {
        Padded(cudaArray_t array) : Signal(array) { ⟨desc.addressMode[0] = cudaAddressModeBorder; → ⟩ }
    };
    __global__ void show(cudaTextureObject_t signal) { printf("%f", tex1D<float>(signal, column() - 0.5f)); }
    int main() {
        Padded signal(arrayOf<float>(8, 0));
        show<<<1, 4>>>(signal.handle);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:12 desc.addressMode[0] = cudaAddressModeBorder"`);
});
