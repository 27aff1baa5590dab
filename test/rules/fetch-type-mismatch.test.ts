import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('fetch-type-mismatch');

test('faulty: a kernel template instantiated for the wrong type', () => {
  const found = faultsOf(`
    template <class T> __global__ void gather(cudaTextureObject_t source, const int *indices, T *out) { out[column()] = tex1Dfetch<T>(source, indices[column()]); }
    int main() {
        Texture masses(resourceOf(deviceBuffer<float>(64), 64), clamped());
        Texture kinds(resourceOf(deviceBuffer<int>(64), 64), clamped());
        const int *indices = deviceBuffer<int>(64);
        gather<<<1, 64>>>(masses, indices, deviceBuffer<float>(64));
        gather<<<1, 64>>>(kinds, indices, deviceBuffer<⟨float → int⟩>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:2 tex1Dfetch<T>(source, indices[column()])"`);
});

test('faulty: the overload with an out-parameter', () => {
  const found = faultsOf(`
    __global__ void count(cudaTextureObject_t histogram, float *out) {
        ⟨float → unsigned⟩ hits;
        tex1Dfetch(&hits, histogram, column());
        out[column()] = hits;
    }
    int main() {
        Texture histogram(resourceOf(deviceBuffer<unsigned>(64), 64), clamped());
        count<<<1, 64>>>(histogram, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:4 tex1Dfetch(&hits, histogram, column())"`);
});

test('faulty: a class member, with a type alias that changed', () => {
  const found = faultsOf(`
    using Sample = ⟨int → float⟩;
    class Signal {
    public:
        explicit Signal(size_t count) {
            const auto res = resourceOf(deviceBuffer<float>(count), count);
            const cudaTextureDesc desc{};
            cudaCreateTextureObject(&texture_, &res, &desc, nullptr);
        }
        void release() { cudaDestroyTextureObject(texture_); }
        __device__ Sample operator[](int i) const { return tex1Dfetch<Sample>(texture_, i); }
    private:
        cudaTextureObject_t texture_;
    };
    __global__ void difference(Signal signal, float *out) { out[column()] = signal[column() + 1] - signal[column()]; }
    int main() {
        Signal signal(65);
        difference<<<1, 64>>>(signal, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        signal.release();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:11 tex1Dfetch<Sample>(texture_, i)
      unsafe fix:
        __device__ Sample operator[](int i) const { return tex1Dfetch<float>(texture_, i); }"
  `);
});

test('faulty: a thrust functor', () => {
  const found = faultsOf(`
    #include <thrust/device_vector.h>
    #include <thrust/transform.h>
    struct LookUp {
        cudaTextureObject_t table;
        __device__ float operator()(int key) const { return tex1Dfetch<⟨float → int⟩>(table, key); }
    };
    int main() {
        thrust::device_vector<int> prices(100), keys(10);
        thrust::device_vector<float> out(10);
        Texture table(resourceOf(thrust::raw_pointer_cast(prices.data()), prices.size()), clamped());
        thrust::transform(keys.begin(), keys.end(), out.begin(), LookUp{table});
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:6 tex1Dfetch<float>(table, key)
      unsafe fix:
        __device__ float operator()(int key) const { return tex1Dfetch<int>(table, key); }"
  `);
});

test('faulty: an extended lambda given to a generic kernel', () => {
  const found = faultsOf(`
    template <class Body> __global__ void forEach(int count, Body body) { if (column() < count) body(column()); }
    int main() {
        Texture owner(resourceOf(deviceBuffer<short2>(64), 64), clamped());
        const cudaTextureObject_t samples = owner;
        float *power = deviceBuffer<float>(64);
        forEach<<<1, 64>>>(64, [=] __device__(int i) {
            const auto iq = tex1Dfetch<⟨float2 → short2⟩>(samples, i);
            power[i] = iq.x * iq.x + iq.y * iq.y;
        });
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:8 tex1Dfetch<float2>(samples, i)
      unsafe fix:
        const auto iq = tex1Dfetch<short2>(samples, i);
      unsafe fix:
        cudaTextureReadMode read = cudaReadModeNormalizedFloat) {"
  `);
});

test('faulty: a list of textures that one macro expands', () => {
  const found = faultsOf(`
    #define FIELDS(X) X(pressure, float) X(material, int)
    #define DECLARE(name, Type) cudaTextureObject_t name##Tex;
    struct Fields { FIELDS(DECLARE) };
    #define FETCH(name, Type, i) tex1Dfetch<Type>(fields.name##Tex, i)
    __global__ void force(Fields fields, float *out) { out[column()] = FETCH(pressure, float, column()) * FETCH(material, ⟨float → int⟩, column()); }
    int main() {
        Fields fields;
    #define CREATE(name, Type) Texture name(resourceOf(deviceBuffer<Type>(64), 64), clamped()); fields.name##Tex = name;
        FIELDS(CREATE)
        force<<<1, 64>>>(fields, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:6 FETCH(material, float, column())
      unsafe fix:
        __global__ void force(Fields fields, float *out) { out[column()] = FETCH(pressure, float, column()) * FETCH(material, int, column()); }"
  `);
});

test('faulty: blocks fetched through a view as their storage', () => {
  const found = faultsOf(`
    __global__ void decode(cudaTextureObject_t albedo, float *out) { out[column()] = tex2D<⟨uint4 → float4⟩>(albedo, column(), 0).x; }
    int main() {
        cudaResourceViewDesc view = {cudaResViewFormatUnsignedBlockCompressed7, 64, 64};
        Texture albedo(resourceOf(arrayOf<uint4>(16, 16)), clamped(), &view);
        decode<<<1, 64>>>(albedo, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:2 tex2D<uint4>(albedo, column(), 0)
      unsafe fix:
        __global__ void decode(cudaTextureObject_t albedo, float *out) { out[column()] = tex2D<float4>(albedo, column(), 0).x; }"
  `);
});

test('faulty: one channel fetched of a complex pair', () => {
  const found = faultsOf(`
    __global__ void energy(cudaTextureObject_t spectrum, float *out) {
        const float2 bin = tex1Dfetch<float2>(spectrum, column());
        out[column()] = bin.x * bin.x + bin.y * bin.y;
    }
    int main() {
        Texture spectrum(resourceOf(deviceBuffer<⟨float → float2⟩>(128), 128), clamped());
        energy<<<1, 64>>>(spectrum, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"warning main.cu:3 tex1Dfetch<float2>(spectrum, column())"`);
});

test('correct: bits that are reinterpreted on purpose', () => {
  expectCorrect(`
    __global__ void nodes(cudaTextureObject_t tree, int *children) {
        const float4 node = tex1Dfetch<float4>(tree, column());
        children[column()] = __float_as_int(node.w);
    }
    __global__ void keys(cudaTextureObject_t words, float *out) { out[column()] = __uint_as_float(tex1Dfetch<unsigned>(words, column())); }
    int main() {
        Texture tree(resourceOf(deviceBuffer<float4>(64), 64), clamped());
        Texture words(resourceOf(deviceBuffer<unsigned>(64), 64), clamped());
        nodes<<<1, 64>>>(tree, deviceBuffer<int>(64));
        keys<<<1, 64>>>(words, deviceBuffer<float>(64));
    }
  `);
});

test('correct: RGBA8 written to a surface as one packed word', () => {
  expectCorrect(`
    __global__ void fill(cudaSurfaceObject_t canvas, unsigned rgba) { surf2Dwrite(rgba, canvas, column() * 4, row()); }
    int main() {
        Surface canvas(arrayOf<uchar4>(16, 16, 0, cudaArraySurfaceLoadStore));
        fill<<<1, dim3(16, 16)>>>(canvas, 0xff0000ffu);
    }
  `);
});

test('correct: a gather of one channel, which returns four values', () => {
  expectCorrect(`
    __global__ void corners(cudaTextureObject_t mask, int *out) {
        const uchar4 four = tex2Dgather<uchar4>(mask, column() + 1.0f, 1.0f);
        out[column()] = four.x + four.y + four.z + four.w;
    }
    int main() {
        Texture mask(resourceOf(arrayOf<unsigned char>(65, 2, 0, cudaArrayTextureGather)), clamped());
        corners<<<1, 64>>>(mask, deviceBuffer<int>(64));
    }
  `);
});

test('correct: a switch on a tag that the host sets with the format', () => {
  expectCorrect(`
    enum Depth { Bytes, Floats };
    struct Image { cudaTextureObject_t texels; Depth depth; };
    __global__ void toFloat(Image image, float *out) {
        switch (image.depth) {
        case Bytes: out[column()] = tex2D<unsigned char>(image.texels, column(), 0) / 255.f; break;
        case Floats: out[column()] = tex2D<float>(image.texels, column(), 0); break;
        }
    }
    int main(int argc, char **) {
        const Depth depth = argc > 1 ? Floats : Bytes;
        Texture texels(resourceOf(depth == Floats ? arrayOf<float>(64, 1) : arrayOf<unsigned char>(64, 1)), clamped());
        toFloat<<<1, 64>>>(Image{texels, depth}, deviceBuffer<float>(64));
    }
  `);
});

test('correct: a kernel chosen by the same test as the format', () => {
  expectCorrect(`
    template <class T> __global__ void convert(cudaTextureObject_t image, float *out) { out[column()] = tex2D<T>(image, column(), 0); }
    void run(int bitsPerSample, float *out) {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc(bitsPerSample, 0, 0, 0, bitsPerSample == 32 ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned);
        cudaArray_t array;
        cudaMallocArray(&array, &format, 64, 64);
        Texture image(resourceOf(array), clamped());
        auto kernel = bitsPerSample == 32 ? convert<float> : bitsPerSample == 16 ? convert<unsigned short> : convert<unsigned char>;
        kernel<<<1, 64>>>(image, out);
        cudaDeviceSynchronize();
    }
    int main(int, char **argv) { run(atoi(argv[1]), deviceBuffer<float>(64)); }
  `);
});

test('correct: one variable that holds two textures in turn', () => {
  expectCorrect(`
    __global__ void floats(cudaTextureObject_t in, float *out) { out[column()] = tex1Dfetch<float>(in, column()); }
    __global__ void integers(cudaTextureObject_t in, float *out) { out[column()] = tex1Dfetch<int>(in, column()); }
    cudaTextureObject_t current;
    template <class T> void rebind(T *data) {
        cudaDeviceSynchronize();
        if (current) cudaDestroyTextureObject(current);
        auto res = resourceOf(data, 64);
        cudaTextureDesc desc{};
        cudaCreateTextureObject(&current, &res, &desc, nullptr);
    }
    int main() {
        float *a = deviceBuffer<float>(64), *out = deviceBuffer<float>(64);
        int *b = deviceBuffer<int>(64);
        for (int frame = 0; frame < 100; ++frame) {
            rebind(a);
            floats<<<1, 64>>>(current, out);
            rebind(b);
            integers<<<1, 64>>>(current, out);
        }
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(current);
    }
  `);
});
