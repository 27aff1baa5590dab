import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('channel-format');

test('faulty: doubles', () => {
  const found = faultsOf(`
    template <class Real> void solve(size_t count) {
        Real *x = deviceBuffer<Real>(count);
        cudaResourceDesc res{};
        res.resType = cudaResourceTypeLinear;
        res.res.linear.devPtr = x;
        res.res.linear.desc = cudaCreateChannelDesc<⟨Real → int2⟩>();
        res.res.linear.sizeInBytes = count * sizeof(Real);
        Texture vector(res, clamped());
    }
    int main() { solve<double>(1000); }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:9 Texture vector(res, clamped());"`);
});

test('faulty: packed RGB bytes', () => {
  const found = faultsOf(`
    int main() {
        const int bits = 8;
        cudaChannelFormatDesc rgb = cudaCreateChannelDesc(bits, bits, bits, ⟨0 → bits⟩, cudaChannelFormatKindUnsigned);
        cudaArray_t photo;
        CHECK(cudaMallocArray(&photo, &rgb, 640, 480));
        Texture texture(resourceOf(photo), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:6 cudaMallocArray(&photo, &rgb, 640, 480)"`);
});

test('faulty: 64 bits in one channel, from sizeof', () => {
  const found = faultsOf(`
    typedef ⟨double → float⟩ real;
    int main() {
        cudaChannelFormatDesc format = cudaCreateChannelDesc(sizeof(real) * 8, 0, 0, 0, cudaChannelFormatKindFloat);
        cudaArray_t potential;
        cudaMalloc3DArray(&potential, &format, make_cudaExtent(8, 8, 8));
        Texture texture(resourceOf(potential), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:6 cudaMalloc3DArray(&potential, &format, make_cudaExtent(8, 8, 8))"`,
  );
});

test('faulty: bytes where bits are meant', () => {
  const found = faultsOf(`
    int main() {
        cudaChannelFormatDesc format = cudaCreateChannelDesc(⟨sizeof(float) → 8 * sizeof(float)⟩, 0, 0, 0, cudaChannelFormatKindFloat);
        cudaArray_t field;
        cudaMallocArray(&field, &format, 64, 64);
        Texture texture(resourceOf(field), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:5 cudaMallocArray(&field, &format, 64, 64)"`);
});

test('faulty: integers described as floats, field by field', () => {
  const found = faultsOf(`
    __global__ void degrees(cudaTextureObject_t offsets, float *out) { out[column()] = tex1Dfetch<⟨float → int⟩>(offsets, column()); }
    int main() {
        int *offsets;
        cudaMalloc((void **)&offsets, 64 * sizeof(int));
        cudaResourceDesc res;
        memset(&res, 0, sizeof res);
        res.resType = cudaResourceTypeLinear;
        res.res.linear.devPtr = offsets;
        res.res.linear.desc.f = ⟨cudaChannelFormatKindFloat → cudaChannelFormatKindSigned⟩;
        res.res.linear.desc.x = 32;
        res.res.linear.sizeInBytes = 64 * sizeof(int);
        Texture texture(res, clamped());
        degrees<<<1, 64>>>(texture, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:13 Texture texture(res, clamped());"`);
});

test('faulty: floats uploaded into an array of halves', () => {
  const found = faultsOf(`
    int main() {
        std::vector<float> heights(64 * 64);
        cudaChannelFormatDesc format = ⟨cudaCreateChannelDescHalf() → cudaCreateChannelDesc<float>()⟩;
        cudaArray_t array;
        cudaMallocArray(&array, &format, 64, 64);
        cudaMemcpy2DToArray(array, 0, 0, heights.data(), 64 * sizeof(float), 64 * sizeof(float), 64, cudaMemcpyHostToDevice);
        Texture terrain(resourceOf(array), clamped(cudaFilterModeLinear));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 cudaMemcpy2DToArray(array, 0, 0, heights.data(), 64 * sizeof(float), 64 * sizeof(float), 64, cudaMemcpyHostToDevice)
      unsafe fix:
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();"
  `);
});

test('faulty: pitched memory without a format', () => {
  const found = faultsOf(`
    int main() {
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        cudaMallocPitch(&res.res.pitch2D.devPtr, &res.res.pitch2D.pitchInBytes, 100 * sizeof(float), 100);
        res.res.pitch2D.width = res.res.pitch2D.height = 100;
        ⟨ → res.res.pitch2D.desc = cudaCreateChannelDesc<float>();⟩
        Texture image(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:8 Texture image(res, clamped());"`);
});

test('faulty: three channels in the driver API', () => {
  const found = faultsOf(`
    #include <cuda.h>
    int main() {
        CUDA_ARRAY3D_DESCRIPTOR shape = {};
        shape.Width = shape.Height = shape.Depth = 16;
        shape.Format = CU_AD_FORMAT_FLOAT;
        shape.NumChannels = ⟨3 → 4⟩;
        CUarray field;
        cuArray3DCreate(&field, &shape);
        cuArrayDestroy(field);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:9 cuArray3DCreate(&field, &shape)"`);
});

test('correct: float3 data read one component at a time', () => {
  expectCorrect(`
    __global__ void lengths(cudaTextureObject_t xyz, float *out) {
        const int first = 3 * column();
        out[column()] = norm3df(tex1Dfetch<float>(xyz, first), tex1Dfetch<float>(xyz, first + 1), tex1Dfetch<float>(xyz, first + 2));
    }
    int main() {
        float3 *points = deviceBuffer<float3>(64);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypeLinear;
        res.res.linear.devPtr = points;
        res.res.linear.desc = cudaCreateChannelDesc<float>();
        res.res.linear.sizeInBytes = 64 * sizeof(float3);
        Texture xyz(res, clamped());
        lengths<<<1, 64>>>(xyz, deviceBuffer<float>(64));
    }
  `);
});

test('correct: floats loaded four at a time', () => {
  expectCorrect(`
    __global__ void sum4(cudaTextureObject_t values, float *out) {
        const float4 v = tex1Dfetch<float4>(values, column());
        out[column()] = v.x + v.y + v.z + v.w;
    }
    int main() {
        float *values = deviceBuffer<float>(256);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypeLinear;
        res.res.linear.devPtr = values;
        res.res.linear.desc = cudaCreateChannelDesc<float4>();
        res.res.linear.sizeInBytes = 256 * sizeof(float);
        Texture texture(res, clamped());
        sum4<<<1, 64>>>(texture, deviceBuffer<float>(64));
    }
  `);
});

test('correct: half bits held in unsigned shorts', () => {
  expectCorrect(`
    int main() {
        std::vector<unsigned short> bits(64 * 64);
        cudaChannelFormatDesc format = cudaCreateChannelDescHalf();
        cudaArray_t array;
        cudaMallocArray(&array, &format, 64, 64);
        cudaMemcpy2DToArray(array, 0, 0, bits.data(), 128, 128, 64, cudaMemcpyHostToDevice);
        Texture terrain(resourceOf(array), clamped(cudaFilterModeLinear));
    }
  `);
});

test('faulty: integers copied into untyped memory', () => {
  const found = faultsOf(`
    int main() {
        const int neighbours[4] = {1, 2, 3, 0};
        void *memory;
        cudaMalloc(&memory, sizeof neighbours);
        cudaMemcpy(memory, neighbours, sizeof neighbours, cudaMemcpyHostToDevice);
        cudaResourceDesc res = {cudaResourceTypeLinear};
        res.res.linear = {memory, cudaCreateChannelDesc<⟨float → int⟩>(), sizeof neighbours};
        Texture list(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 Texture list(res, clamped());
      unsafe fix:
        res.res.linear = {memory, cudaCreateChannelDesc<int>(), sizeof neighbours};"
  `);
});
