import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('handle-misuse');

test('faulty: the address of a handle on the host', () => {
  const found = faultsOf(`
    __global__ void read(⟨const cudaTextureObject_t *line → cudaTextureObject_t line⟩, float *out) { out[column()] = tex1D<float>(⟨*line → line⟩, column()); }
    int main() {
        Texture owner(resourceOf(arrayOf<float>(64, 0)), clamped());
        const cudaTextureObject_t line = owner;
        read<<<1, 64>>>(⟨&line → line⟩, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:6 read<<<1, 64>>>(&line, deviceBuffer<float>(64))"`);
});

test('faulty: a surface fetched as a texture', () => {
  const found = faultsOf(`
    __global__ void read(cudaTextureObject_t image, float *out) { out[column()] = tex2D<float>(image, column(), 0); }
    int main() {
        cudaArray_t array = arrayOf<float>(64, 64, 0, cudaArraySurfaceLoadStore);
        Surface target(array);
        Texture image(resourceOf(array), clamped());
        read<<<1, 64>>>(⟨target → image⟩, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:7 read<<<1, 64>>>(target, deviceBuffer<float>(64))"`);
});

test('faulty: a handle that a helper takes by value', () => {
  const found = faultsOf(`
    void create(cudaTextureObject_t ⟨ → &⟩line, cudaArray_t array) {
        auto res = resourceOf(array);
        auto desc = clamped();
        cudaCreateTextureObject(&line, &res, &desc, nullptr);
    }
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    int main() {
        cudaTextureObject_t line = 0;
        create(line, arrayOf<float>(64, 0));
        read<<<1, 64>>>(line, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(line);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:11 read<<<1, 64>>>(line, deviceBuffer<float>(64))"`);
});

test('faulty: parameters copied before the handle is made', () => {
  const found = faultsOf(`
    struct Parameters { cudaTextureObject_t line; float gain; };
    __constant__ Parameters c_parameters;
    __global__ void read(float *out) { out[column()] = c_parameters.gain * tex1D<float>(c_parameters.line, column()); }
    int main() {
        Parameters parameters = {0, 2.0f};
        ⟨cudaMemcpyToSymbol(c_parameters, &parameters, sizeof parameters); → ⟩
        Texture line(resourceOf(arrayOf<float>(64, 0)), clamped());
        parameters.line = line;
        ⟨ → cudaMemcpyToSymbol(c_parameters, &parameters, sizeof parameters);⟩
        read<<<1, 64>>>(deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:11 read<<<1, 64>>>(deviceBuffer<float>(64))"`);
});

test('faulty: an array passed as a handle', () => {
  const found = faultsOf(`
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    int main() {
        cudaArray_t array = arrayOf<float>(64, 0);
        Texture line(resourceOf(array), clamped());
        read<<<1, 64>>>(⟨(cudaTextureObject_t)array → line⟩, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:6 read<<<1, 64>>>((cudaTextureObject_t)array, deviceBuffer<float>(64))"`,
  );
});

test('faulty: a host array of handles inside a struct', () => {
  const found = faultsOf(`
    struct Scene { const cudaTextureObject_t *textures; int count; };
    __global__ void shade(Scene scene, float *out) { out[column()] = tex1D<float>(scene.textures[column() % scene.count], 0); }
    int main() {
        Texture wood(resourceOf(arrayOf<float>(8, 0)), clamped()), stone(resourceOf(arrayOf<float>(8, 0)), clamped());
        cudaTextureObject_t onHost[] = {wood, stone};
        auto *onDevice = deviceBuffer<cudaTextureObject_t>(2);
        cudaMemcpy(onDevice, onHost, sizeof onHost, cudaMemcpyHostToDevice);
        shade<<<1, 64>>>(Scene{⟨onHost → onDevice⟩, 2}, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:9 shade<<<1, 64>>>(Scene{onHost, 2}, deviceBuffer<float>(64))"`);
});

test('faulty: a constant handle that nothing ever sets', () => {
  const found = faultsOf(`
    __constant__ cudaTextureObject_t c_line;
    __global__ void read(float *out) { out[column()] = tex1D<float>(c_line, column()); }
    int main() {
        Texture owner(resourceOf(arrayOf<float>(64, 0)), clamped());
        const cudaTextureObject_t line = owner;
        ⟨ → cudaMemcpyToSymbol(c_line, &line, sizeof line);⟩
        read<<<1, 64>>>(deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:8 read<<<1, 64>>>(deviceBuffer<float>(64))"`);
});

test('faulty: a texture written as a surface', () => {
  const found = faultsOf(`
    __global__ void clear(cudaSurfaceObject_t canvas) { surf2Dwrite(0.0f, canvas, column() * 4, row()); }
    int main() {
        cudaArray_t array = arrayOf<float>(16, 16, 0, cudaArraySurfaceLoadStore);
        Texture image(resourceOf(array), clamped());
        Surface canvas(array);
        clear<<<1, dim3(16, 16)>>>(⟨image → canvas⟩);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:7 clear<<<1, dim3(16, 16)>>>(image)"`);
});

test('correct: handles in managed memory', () => {
  expectCorrect(`
    __global__ void shade(const cudaTextureObject_t *textures, float *out) { out[column()] = tex1D<float>(textures[column() & 1], 0); }
    int main() {
        cudaTextureObject_t *textures;
        cudaMallocManaged(&textures, 2 * sizeof *textures);
        auto res = resourceOf(arrayOf<float>(8, 0));
        auto desc = clamped();
        for (int i = 0; i < 2; ++i) cudaCreateTextureObject(textures + i, &res, &desc, nullptr);
        shade<<<1, 64>>>(textures, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        for (int i = 0; i < 2; ++i) cudaDestroyTextureObject(textures[i]);
    }
  `);
});

test('correct: an optional texture, tested before it is fetched', () => {
  expectCorrect(`
    __global__ void shade(cudaTextureObject_t mask, float *out) { out[column()] = mask ? tex1D<float>(mask, column()) : 1.0f; }
    int main() {
        Texture mask(resourceOf(arrayOf<float>(64, 0)), clamped());
        shade<<<1, 64>>>(mask, deviceBuffer<float>(64));
        shade<<<1, 64>>>(0, deviceBuffer<float>(64));
    }
  `);
});

test('correct: a handle carried as a 64-bit integer', () => {
  expectCorrect(`
    #include <cstdint>
    __global__ void read(uint64_t handle, float *out) { out[column()] = tex1D<float>((cudaTextureObject_t)handle, column()); }
    int main() {
        Texture line(resourceOf(arrayOf<float>(64, 0)), clamped());
        read<<<1, 64>>>(static_cast<uint64_t>(cudaTextureObject_t(line)), deviceBuffer<float>(64));
    }
  `);
});

test('correct: a constant handle set through its address', () => {
  expectCorrect(`
    __constant__ cudaTextureObject_t c_line;
    __global__ void read(float *out) { out[column()] = tex1D<float>(c_line, column()); }
    int main() {
        Texture owner(resourceOf(arrayOf<float>(64, 0)), clamped());
        const cudaTextureObject_t line = owner;
        void *address;
        cudaGetSymbolAddress(&address, c_line);
        cudaMemcpy(address, &line, sizeof line, cudaMemcpyHostToDevice);
        read<<<1, 64>>>(deviceBuffer<float>(64));
    }
  `);
});

test('correct: a device variable that a kernel sets', () => {
  expectCorrect(`
    __device__ cudaTextureObject_t d_line;
    __global__ void remember(cudaTextureObject_t line) { d_line = line; }
    __global__ void read(float *out) { out[column()] = tex1D<float>(d_line, column()); }
    int main() {
        Texture line(resourceOf(arrayOf<float>(64, 0)), clamped());
        remember<<<1, 1>>>(line);
        read<<<1, 64>>>(deviceBuffer<float>(64));
    }
  `);
});
