import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('resource-alignment');

test('faulty: a pointer past a halo', () => {
  const found = faultsOf(`
    int main() {
        const int halo = ⟨2 → 128⟩, cells = 1000;
        float *field = deviceBuffer<float>(cells + 2 * halo);
        Texture interior(resourceOf(field + halo, cells), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:5 Texture interior(resourceOf(field + halo, cells), clamped());"`,
  );
});

test('faulty: the second half of a buffer', () => {
  const found = faultsOf(`
    int main() {
        const size_t count = ⟨1000 → 1024⟩;
        float *both;
        cudaMalloc(&both, 2 * count * sizeof(float));
        float *xs = both, *ys = &both[count];
        Texture x(resourceOf(xs, count), clamped()), y(resourceOf(ys, count), clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:7 Texture x(resourceOf(xs, count), clamped()), y(resourceOf(ys, count), clamped());"`,
  );
});

test('faulty: rows padded to 16 bytes', () => {
  const found = faultsOf(`
    constexpr size_t roundUp(size_t value, size_t step) { return (value + step - 1) / step * step; }
    int main() {
        const size_t width = 75, pitch = roundUp(width * sizeof(float), ⟨16 → 32⟩);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {deviceBuffer<char>(pitch * 20), cudaCreateChannelDesc<float>(), width, 20, pitch};
        Texture image(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:8 Texture image(res, clamped());"`,
  );
});

test('faulty: chunks made in a loop', () => {
  const found = faultsOf(`
    int main() {
        const int chunk = ⟨250 → 256⟩;
        int *all = deviceBuffer<int>(4 * chunk);
        for (int i = 0; i < 4; ++i) {
            Texture part(resourceOf(all + i * chunk, chunk), clamped());
        }
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"error main.cu:6 Texture part(resourceOf(all + i * chunk, chunk), clamped());"`,
  );
});

test("faulty: the packed row's size given as the pitch of padded rows", () => {
  const found = faultsOf(`
    void sample(int width, int height) {
        float *image;
        size_t pitch;
        cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {image, cudaCreateChannelDesc<float>(), (size_t)width, (size_t)height, ⟨width * sizeof(float) → pitch⟩};
        Texture texture(res, clamped());
    }
  `);
  expect(found).toMatchInlineSnapshot(
    `"warning main.cu:9 Texture texture(res, clamped());"`,
  );
});

test('correct: a pointer rounded down to the alignment', () => {
  expectCorrect(`
    #include <cstdint>
    void bindFrom(float *buffer, size_t first, size_t count) {
        const uintptr_t address = reinterpret_cast<uintptr_t>(buffer + first);
        const size_t slack = address % 512 / sizeof(float);
        Texture window(resourceOf(buffer + first - slack, count + slack), clamped());
    }
    int main() { bindFrom(deviceBuffer<float>(1000), 3, 100); }
  `);
});

test('correct: the chroma plane of a pitched frame', () => {
  expectCorrect(`
    int main() {
        unsigned char *frame;
        size_t pitch;
        cudaMallocPitch(&frame, &pitch, 1280, 720 * 3 / 2);
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {frame + 720 * pitch, cudaCreateChannelDesc<uchar2>(), 640, 360, pitch};
        Texture chroma(res, clamped());
    }
  `);
});
