import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('size-units');

test('faulty: a pitched width in bytes', () => {
  const found = faultsOf(`
    void sample(int width, int height) {
        float2 *flow;
        size_t pitch;
        const size_t rowBytes = width * sizeof(float2);
        cudaMallocPitch(&flow, &pitch, rowBytes, height);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D.devPtr = flow;
        res.res.pitch2D.desc = cudaCreateChannelDesc<float2>();
        res.res.pitch2D.width = ⟨rowBytes → width⟩;
        res.res.pitch2D.height = height;
        res.res.pitch2D.pitchInBytes = pitch;
        Texture texture(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)
      unsafe fix:
        res.res.pitch2D.width = rowBytes / sizeof(float2);"
  `);
});

test('faulty: a pitch in elements', () => {
  const found = faultsOf(`
    struct Plane { float *data; size_t width, height, stride; };
    Plane allocate(size_t width, size_t height) {
        Plane plane{nullptr, width, height, 0};
        size_t pitch;
        cudaMallocPitch(&plane.data, &pitch, width * sizeof(float), height);
        plane.stride = pitch / sizeof(float);
        return plane;
    }
    int main() {
        const Plane plane = allocate(100, 80);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {plane.data, cudaCreateChannelDesc<float>(), plane.width, plane.height, plane.stride⟨ →  * sizeof(float)⟩};
        Texture texture(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)
      unsafe fix:
        res.res.pitch2D = {plane.data, cudaCreateChannelDesc<float>(), plane.width, plane.height, plane.stride * sizeof(float)};"
  `);
});

test("faulty: an array's extent in bytes", () => {
  const found = faultsOf(`
    void upload(const float *voxels, int side) {
        const cudaExtent extent = make_cudaExtent(side⟨ * sizeof(float) → ⟩, side, side);
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaArray_t volume;
        cudaMalloc3DArray(&volume, &format, extent);
        cudaMemcpy3DParms copy = {0};
        copy.srcPtr = make_cudaPitchedPtr((void *)voxels, side * sizeof(float), side, side);
        copy.dstArray = volume;
        copy.extent = extent;
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        Texture texture(resourceOf(volume), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:3 side * sizeof(float)
      unsafe fix:
        const cudaExtent extent = make_cudaExtent(side, side, side);"
  `);
});

test("faulty: a 3D copy's extent in bytes", () => {
  const found = faultsOf(`
    int main() {
        std::vector<short> scan(20 * 20 * 10);
        cudaMemcpy3DParms copy = {};
        copy.dstArray = arrayOf<short>(20, 20, 10);
        copy.srcPtr = make_cudaPitchedPtr(scan.data(), 20 * sizeof(short), 20, 20);
        copy.extent = make_cudaExtent(20⟨ * sizeof(short) → ⟩, 20, 10);
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(cudaMemcpy3D(&copy));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 20 * sizeof(short)
      unsafe fix:
        copy.extent = make_cudaExtent(20, 20, 10);"
  `);
});

test("faulty: a 3D copy's source pitch in elements", () => {
  const found = faultsOf(`
    void upload(float4 *voxels, cudaExtent size) {
        cudaMemcpy3DParms copy = {};
        copy.dstArray = arrayOf<float4>(size.width, size.height, size.depth);
        copy.srcPtr = make_cudaPitchedPtr(voxels, size.width⟨ →  * sizeof(float4)⟩, size.width, size.height);
        copy.extent = size;
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(cudaMemcpy3D(&copy));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 size.width
      unsafe fix:
        copy.srcPtr = make_cudaPitchedPtr(voxels, size.width * sizeof(float4), size.width, size.height);"
  `);
});

test("faulty: a 2D array's width in bytes", () => {
  const found = faultsOf(`
    void upload(const uchar4 *pixels, int width, int height) {
        const size_t rowBytes = width * sizeof(uchar4);
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
        cudaArray_t array;
        cudaMallocArray(&array, &format, ⟨rowBytes → width⟩, height);
        cudaMemcpy2DToArray(array, 0, 0, pixels, rowBytes, rowBytes, height, cudaMemcpyHostToDevice);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:6 rowBytes
      unsafe fix:
        cudaMallocArray(&array, &format, rowBytes / sizeof(uchar4), height);"
  `);
});

test('faulty: pitched rows allocated in elements', () => {
  const found = faultsOf(`
    void sample(int width, int height) {
        float *image;
        size_t pitch;
        cudaMallocPitch(&image, &pitch, width⟨ →  * sizeof(float)⟩, height);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {image, cudaCreateChannelDesc<float>(), (size_t)width, (size_t)height, pitch};
        Texture texture(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:5 width
      unsafe fix:
        cudaMallocPitch(&image, &pitch, width * sizeof(float), height);"
  `);
});

test('faulty: a read-back in elements', () => {
  const found = faultsOf(`
    int main() {
        const int width = 40, height = 30;
        std::vector<float> result(width * height);
        cudaArray_t array = arrayOf<float>(width, height);
        cudaMemcpy2DFromArray(result.data(), width * sizeof(float), array, 0, 0, width⟨ →  * sizeof(float)⟩, height, cudaMemcpyDeviceToHost);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:6 width
      unsafe fix:
        cudaMemcpy2DFromArray(result.data(), width * sizeof(float), array, 0, 0, width * sizeof(float), height, cudaMemcpyDeviceToHost);"
  `);
});

test("faulty: a 2D copy's source pitch in elements", () => {
  const found = faultsOf(`
    void upload(const float *pixels, int width, int height) {
        cudaArray_t array = arrayOf<float>(width, height);
        cudaMemcpy2DToArrayAsync(array, 0, 0, pixels, width⟨ →  * sizeof(float)⟩, width * sizeof(float), height, cudaMemcpyHostToDevice, 0);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 width
      unsafe fix:
        cudaMemcpy2DToArrayAsync(array, 0, 0, pixels, width * sizeof(float), width * sizeof(float), height, cudaMemcpyHostToDevice, 0);"
  `);
});

test('correct: bytes, where a count is a size', () => {
  expectCorrect(`
    void upload(const unsigned char *grey, int width, int height) {
        cudaArray_t array = arrayOf<unsigned char>(width, height);
        cudaMemcpy2DToArray(array, 0, 0, grey, width, width, height, cudaMemcpyHostToDevice);
        cudaResourceDesc res = resourceOf(deviceBuffer<unsigned char>(width), width);
        res.res.linear.sizeInBytes = width;
        Texture line(res, clamped());
    }
  `);
});

test('correct: a copy into one quarter of an atlas', () => {
  expectCorrect(`
    void place(const float *tile) {
        cudaArray_t atlas = arrayOf<float>(256, 64);
        for (int i = 0; i < 4; ++i) cudaMemcpy2DToArray(atlas, i * 64 * sizeof(float), 0, tile, 64 * sizeof(float), 64 * sizeof(float), 64, cudaMemcpyHostToDevice);
    }
  `);
});

test('correct: a texture over the first quarter of a buffer', () => {
  expectCorrect(`
    void bindFirstField(size_t count) {
        float *fields = deviceBuffer<float>(4 * count);
        Texture density(resourceOf(fields, count), clamped());
    }
  `);
});

test('correct: pitched 3D memory, whose extent is in bytes', () => {
  expectCorrect(`
    void sampleSlice(size_t width, size_t height, size_t depth) {
        cudaPitchedPtr volume;
        cudaMalloc3D(&volume, make_cudaExtent(width * sizeof(float), height, depth));
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {volume.ptr, cudaCreateChannelDesc<float>(), width, height * depth, volume.pitch};
        Texture slices(res, clamped());
    }
  `);
});

test('faulty: the size of a span', () => {
  const found = faultsOf(`
    template <class T> cudaResourceDesc over(std::span<T> values) {
        cudaResourceDesc res = {cudaResourceTypeLinear};
        res.res.linear = {values.data(), cudaCreateChannelDesc<T>(), values.⟨size → size_bytes⟩()};
        return res;
    }
    int main() { Texture indexes(over(std::span{deviceBuffer<int>(64), 64}), clamped()); }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning helpers.cuh cudaCreateTextureObject(&handle_, &resource, &sampler, view)
      unsafe fix:
        res.res.linear = {values.data(), cudaCreateChannelDesc<T>(), values.size() * sizeof(T)};"
  `);
});
