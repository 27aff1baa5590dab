import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('use-after-destroy');

test('faulty: destroyed inside the loop that uses it', () => {
  const found = faultsOf(`
    __global__ void read(cudaTextureObject_t table, float *out) { out[column()] += tex1Dfetch<float>(table, column()); }
    int main() {
        float *out = deviceBuffer<float>(64);
        auto res = resourceOf(deviceBuffer<float>(64), 64);
        cudaTextureDesc desc{};
        cudaTextureObject_t table;
        cudaCreateTextureObject(&table, &res, &desc, nullptr);
        for (int pass = 0; pass < 10; ++pass) {
            read<<<1, 64>>>(table, out);
            cudaDeviceSynchronize();
            ⟨cudaDestroyTextureObject(table); → ⟩
        }
        ⟨ → cudaDestroyTextureObject(table);⟩
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "error main.cu:10 read<<<1, 64>>>(table, out)
    warning main.cu:12 cudaDestroyTextureObject(table)"
  `);
});

test('faulty: a handle that outlives a temporary owner', () => {
  const found = faultsOf(`
    __global__ void read(cudaTextureObject_t image, float *out) { out[column()] = tex2D<float>(image, column(), 0); }
    int main() {
        ⟨cudaTextureObject_t → const Texture &⟩ image = Texture(resourceOf(arrayOf<float>(64, 64)), clamped());
        read<<<1, 64>>>(image, deviceBuffer<float>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:5 read<<<1, 64>>>(image, deviceBuffer<float>(64))"`);
});

test('faulty: a buffer that grows under its texture', () => {
  const found = faultsOf(`
    __global__ void read(cudaTextureObject_t particles, float4 *out) { out[column()] = tex1Dfetch<float4>(particles, column()); }
    struct Particles {
        float4 *data = deviceBuffer<float4>(32);
        cudaTextureObject_t texture = 0;
        void bind(size_t count) {
            auto res = resourceOf(data, count);
            cudaTextureDesc desc{};
            cudaDestroyTextureObject(texture);
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        void grow(size_t count) {
            cudaFree(data);
            cudaMalloc(&data, count * sizeof(float4));
            ⟨ → bind(count);⟩
        }
        ~Particles() { cudaDestroyTextureObject(texture); }
    };
    int main() {
        Particles particles;
        particles.bind(32);
        particles.grow(64);
        read<<<1, 64>>>(particles.texture, deviceBuffer<float4>(64));
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:23 read<<<1, 64>>>(particles.texture, deviceBuffer<float4>(64))"`,
  );
});

test('faulty: a copyable owner pushed into a vector', () => {
  const found = faultsOf(`
    struct Layer {
        cudaTextureObject_t texture = 0;
        explicit Layer(cudaArray_t array) {
            auto res = resourceOf(array);
            auto desc = clamped();
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        ⟨ → Layer(Layer &&other) noexcept : texture(other.texture) { other.texture = 0; }⟩
        ~Layer() { if (texture) cudaDestroyTextureObject(texture); }
    };
    __global__ void read(cudaTextureObject_t image, float *out) { out[column()] = tex2D<float>(image, column(), 0); }
    int main() {
        std::vector<Layer> layers;
        layers.push_back(Layer(arrayOf<float>(64, 64)));
        read<<<1, 64>>>(layers[0].texture, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:10 cudaDestroyTextureObject(texture)
    error main.cu:16 read<<<1, 64>>>(layers[0].texture, deviceBuffer<float>(64))"
  `);
});

test('faulty: a stale handle in constant memory', () => {
  const found = faultsOf(`
    __constant__ cudaTextureObject_t c_table;
    __global__ void read(float *out) { out[column()] = tex1D<float>(c_table, column()); }
    int main() {
        auto res = resourceOf(arrayOf<float>(64, 0));
        auto desc = clamped();
        cudaTextureObject_t table;
        cudaCreateTextureObject(&table, &res, &desc, nullptr);
        cudaMemcpyToSymbol(c_table, &table, sizeof table);
        cudaDestroyTextureObject(table);
        desc.addressMode[0] = cudaAddressModeBorder;
        cudaCreateTextureObject(&table, &res, &desc, nullptr);
        ⟨ → cudaMemcpyToSymbol(c_table, &table, sizeof table);⟩
        read<<<1, 64>>>(deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(table);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:14 read<<<1, 64>>>(deviceBuffer<float>(64))"`);
});

test('faulty: a move assignment that leaves both owners the handle', () => {
  const found = faultsOf(`
    struct Owner {
        cudaTextureObject_t texture = 0;
        Owner() = default;
        explicit Owner(cudaResourceDesc res, cudaTextureDesc desc) { cudaCreateTextureObject(&texture, &res, &desc, nullptr); }
        Owner &operator=(Owner &&other) { texture = other.texture; ⟨ → other.texture = 0; ⟩return *this; }
        ~Owner() { cudaDestroyTextureObject(texture); }
    };
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    int main() {
        Owner line;
        line = Owner(resourceOf(arrayOf<float>(64, 0)), clamped());
        read<<<1, 64>>>(line.texture, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:7 cudaDestroyTextureObject(texture)
    error main.cu:13 read<<<1, 64>>>(line.texture, deviceBuffer<float>(64))"
  `);
});

test('faulty: a getter that returns the owner by value', () => {
  const found = faultsOf(`
    struct Lut {
        cudaTextureObject_t texture = 0;
        void create() {
            auto res = resourceOf(arrayOf<float>(64, 0));
            auto desc = clamped();
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        ~Lut() { cudaDestroyTextureObject(texture); }
    };
    class Pipeline {
        Lut lut_;
    public:
        Pipeline() { lut_.create(); }
        ⟨Lut → const Lut &⟩ lut() const { return lut_; }
    };
    __global__ void apply(cudaTextureObject_t lut, float *out) { out[column()] = tex1D<float>(lut, column()); }
    int main() {
        Pipeline pipeline;
        const cudaTextureObject_t lut = pipeline.lut().texture;
        apply<<<1, 64>>>(lut, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 cudaDestroyTextureObject(texture)
    error main.cu:21 apply<<<1, 64>>>(lut, deviceBuffer<float>(64))"
  `);
});

test('faulty: an owner passed by value to a kernel, twice', () => {
  const found = faultsOf(`
    struct Field {
        cudaTextureObject_t texture;
        explicit Field(float *data) {
            auto res = resourceOf(data, 64);
            cudaTextureDesc desc{};
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        ~Field() { cudaDestroyTextureObject(texture); }
    };
    __global__ void add(⟨Field field → cudaTextureObject_t field⟩, float *out) { out[column()] += tex1Dfetch<float>(field⟨.texture → ⟩, column()); }
    int main() {
        Field field(deviceBuffer<float>(64));
        float *out = deviceBuffer<float>(64);
        add<<<1, 64>>>(field⟨ → .texture⟩, out);
        add<<<1, 64>>>(field⟨ → .texture⟩, out);
        cudaDeviceSynchronize();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 cudaDestroyTextureObject(texture)
    error main.cu:16 add<<<1, 64>>>(field, out)"
  `);
});

test('faulty: a loop variable that copies each owner', () => {
  const found = faultsOf(`
    struct Tile {
        cudaTextureObject_t texture = 0;
        ~Tile() { if (texture) cudaDestroyTextureObject(texture); }
    };
    __global__ void draw(cudaTextureObject_t tile, float *out) { out[column()] = tex1D<float>(tile, column()); }
    int main() {
        Tile tiles[2];
        auto desc = clamped();
        for (auto &tile : tiles) {
            auto res = resourceOf(arrayOf<float>(64, 0));
            cudaCreateTextureObject(&tile.texture, &res, &desc, nullptr);
        }
        for (int frame = 0; frame < 2; ++frame)
            for (auto ⟨ → &⟩tile : tiles) draw<<<1, 64>>>(tile.texture, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 cudaDestroyTextureObject(texture)
    error main.cu:15 draw<<<1, 64>>>(tile.texture, deviceBuffer<float>(64))"
  `);
});

test('faulty: a buffer whose owner ends with the set-up function', () => {
  const found = faultsOf(`
    template <class T> struct Buffer {
        T *data;
        explicit Buffer(size_t count) { cudaMalloc(&data, count * sizeof(T)); }
        Buffer(const Buffer &) = delete;
        ~Buffer() { cudaFree(data); }
    };
    static cudaTextureObject_t g_weights;
    void setUp() {
        ⟨ → static ⟩Buffer<float> weights(64);
        auto res = resourceOf(weights.data, 64);
        cudaTextureDesc desc{};
        cudaCreateTextureObject(&g_weights, &res, &desc, nullptr);
    }
    __global__ void weigh(cudaTextureObject_t weights, float *out) { out[column()] *= tex1Dfetch<float>(weights, column()); }
    int main() {
        setUp();
        weigh<<<1, 64>>>(g_weights, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(g_weights);
    }
  `);
  expect(found).toMatchInlineSnapshot(`"error main.cu:18 weigh<<<1, 64>>>(g_weights, deviceBuffer<float>(64))"`);
});

test('correct: the array freed before the object, after the last launch', () => {
  expectCorrect(`
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    int main() {
        cudaArray_t array = arrayOf<float>(64, 0);
        Texture line(resourceOf(array), clamped());
        read<<<1, 64>>>(line, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaFreeArray(array);
    }
  `);
});

test('correct: copies that share one owner', () => {
  expectCorrect(`
    #include <memory>
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    void run(std::shared_ptr<Texture> line) { read<<<1, 64>>>(*line, deviceBuffer<float>(64)); }
    int main() {
        auto line = std::make_shared<Texture>(resourceOf(arrayOf<float>(64, 0)), clamped());
        run(line);
        run(line);
        cudaDeviceSynchronize();
    }
  `);
});

test('correct: a copy that does not own', () => {
  expectCorrect(`
    struct Field {
        cudaTextureObject_t texture = 0;
        bool owns = true;
        explicit Field(float *data) {
            auto res = resourceOf(data, 64);
            cudaTextureDesc desc{};
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        Field(const Field &other) : texture(other.texture), owns(false) {}
        ~Field() { if (owns) cudaDestroyTextureObject(texture); }
    };
    __global__ void add(Field field, float *out) { out[column()] += tex1Dfetch<float>(field.texture, column()); }
    int main() {
        Field field(deviceBuffer<float>(64));
        for (int i = 0; i < 10; ++i) add<<<1, 64>>>(field, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
    }
  `);
});

test('correct: copies that count their references', () => {
  expectCorrect(`
    struct Shared {
        cudaTextureObject_t texture = 0;
        int *references = new int(1);
        explicit Shared(float *data) {
            auto res = resourceOf(data, 64);
            cudaTextureDesc desc{};
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        Shared(const Shared &other) : texture(other.texture), references(other.references) { ++*references; }
        ~Shared() { if (--*references == 0) { cudaDestroyTextureObject(texture); delete references; } }
    };
    __global__ void add(cudaTextureObject_t field, float *out) { out[column()] += tex1Dfetch<float>(field, column()); }
    void run(Shared field) { add<<<1, 64>>>(field.texture, deviceBuffer<float>(64)); }
    int main() {
        Shared field(deviceBuffer<float>(64));
        run(field);
        run(field);
        cudaDeviceSynchronize();
    }
  `);
});

test('correct: copy and swap', () => {
  expectCorrect(`
    #include <utility>
    class Owner {
        cudaTextureObject_t texture_ = 0;
    public:
        Owner() = default;
        Owner(cudaResourceDesc res, cudaTextureDesc desc) { cudaCreateTextureObject(&texture_, &res, &desc, nullptr); }
        Owner(Owner &&other) noexcept { std::swap(texture_, other.texture_); }
        Owner &operator=(Owner other) noexcept { std::swap(texture_, other.texture_); return *this; }
        ~Owner() { if (texture_ != 0) cudaDestroyTextureObject(texture_); }
        cudaTextureObject_t get() const { return texture_; }
    };
    Owner make() {
        Owner made(resourceOf(arrayOf<float>(64, 0)), clamped());
        return made;
    }
    __global__ void read(cudaTextureObject_t line, float *out) { out[column()] = tex1D<float>(line, column()); }
    int main() {
        Owner line;
        for (int frame = 0; frame < 10; ++frame) {
            line = make();
            read<<<1, 64>>>(line.get(), deviceBuffer<float>(64));
            cudaDeviceSynchronize();
        }
    }
  `);
});
