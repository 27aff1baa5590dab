import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('filter-ignored');

test('faulty: a resampler with a fractional index', () => {
  const found = faultsOf(`
    __global__ void resample(cudaTextureObject_t audio, float *out, float rate) { out[column()] = ⟨tex1Dfetch<float>(audio, column() * rate) → tex1D<float>(audio, column() * rate + 0.5f)⟩; }
    int main() {
        Texture audio(⟨resourceOf(deviceBuffer<float>(128), 128) → resourceOf(arrayOf<float>(128, 0))⟩, clamped(cudaFilterModeLinear));
        resample<<<1, 64>>>(audio, deviceBuffer<float>(64), 1.0884f);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:4 Texture audio(resourceOf(deviceBuffer<float>(128), 128), clamped(cudaFilterModeLinear));
      unsafe fix:
        Texture audio(resourceOf(deviceBuffer<float>(128), 128), clamped(cudaFilterModePoint));"
  `);
});

test('faulty: a table class that promises interpolation', () => {
  const found = faultsOf(`
    struct Table {
        cudaTextureObject_t texture = 0;
        float perUnit = 10;
        void upload(const std::vector<float> &values, bool interpolate) {
            auto res = resourceOf(deviceBuffer<float>(values.size()), values.size());
            cudaTextureDesc desc{};
            if (interpolate) desc.filterMode = cudaFilterModeLinear;
            cudaCreateTextureObject(&texture, &res, &desc, nullptr);
        }
        __device__ float at(float x) const { return tex1Dfetch<float>(texture, x * perUnit); }
    };
    __global__ void evaluate(Table table, float *xs) { xs[column()] = table.at(xs[column()]); }
    int main() {
        Table table;
        table.upload({0, 1, 4, 9}, ⟨true → false⟩);
        evaluate<<<1, 64>>>(table, deviceBuffer<float>(64));
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(table.texture);
    }
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:9 cudaCreateTextureObject(&texture, &res, &desc, nullptr)
      unsafe fix:
        if (interpolate) desc.filterMode = cudaFilterModePoint;"
  `);
});

test('correct: pitched memory, which does filter', () => {
  expectCorrect(`
    __global__ void between(cudaTextureObject_t line, float *out) { out[column()] = tex2D<float>(line, column() * 0.3f + 0.5f, 0.5f); }
    int main() {
        cudaResourceDesc res = {};
        res.resType = cudaResourceTypePitch2D;
        res.res.pitch2D = {deviceBuffer<float>(128), cudaCreateChannelDesc<float>(), 128, 1, 128 * sizeof(float)};
        Texture line(res, clamped(cudaFilterModeLinear));
        between<<<1, 64>>>(line, deviceBuffer<float>(64));
    }
  `);
});

test('correct: a descriptor switched to point before it is reused', () => {
  expectCorrect(`
    int main() {
        cudaTextureDesc desc = clamped(cudaFilterModeLinear);
        Texture image(resourceOf(arrayOf<float>(8, 8)), desc);
        desc.filterMode = cudaFilterModePoint;
        Texture weights(resourceOf(deviceBuffer<float>(9), 9), desc);
    }
  `);
});
