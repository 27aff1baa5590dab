import { expect, test } from 'vitest';
import { checkerFor } from './twins';

const { expectCorrect, faultsOf } = checkerFor('address-mode-changed');

test('faulty: a filter switch that brings wrap along', () => {
  const found = faultsOf(`
    struct Viewer {
        cudaArray_t pixels;
        cudaTextureObject_t picture;
        void open() {
            pixels = arrayOf<float>(64, 64);
            const cudaResourceDesc res = resourceOf(pixels);
            cudaTextureDesc desc = clamped(cudaFilterModeLinear);
            desc.normalizedCoords = 1;
            cudaCreateTextureObject(&picture, &res, &desc, nullptr);
        }
        void smooth(bool isOn) {
            cudaDestroyTextureObject(picture);
            const cudaResourceDesc res = resourceOf(pixels);
            cudaTextureDesc desc = {};
            desc.normalizedCoords = 1;
            desc.addressMode[0] = ⟨cudaAddressModeWrap → cudaAddressModeClamp⟩;
            desc.addressMode[1] = ⟨cudaAddressModeWrap → cudaAddressModeClamp⟩;
            if (isOn) desc.filterMode = cudaFilterModeLinear;
            cudaCreateTextureObject(&picture, &res, &desc, nullptr);
        }
    };
  `);
  expect(found).toMatchInlineSnapshot(`
    "warning main.cu:20 cudaCreateTextureObject(&picture, &res, &desc, nullptr)
      unsafe fix:
        desc.addressMode[0] = cudaAddressModeClamp;
        desc.addressMode[1] = cudaAddressModeClamp;"
  `);
});

test('correct: a function that is there to change the addressing', () => {
  expectCorrect(`
    cudaTextureObject_t picture;
    void open(cudaResourceDesc res) {
        cudaTextureDesc desc = clamped();
        desc.normalizedCoords = 1;
        cudaCreateTextureObject(&picture, &res, &desc, nullptr);
    }
    void configure(cudaResourceDesc res, bool isSmooth, bool isTiled) {
        cudaDestroyTextureObject(picture);
        cudaTextureDesc desc = clamped(isSmooth ? cudaFilterModeLinear : cudaFilterModePoint);
        desc.normalizedCoords = 1;
        if (isTiled) desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeWrap;
        cudaCreateTextureObject(&picture, &res, &desc, nullptr);
    }
  `);
});
