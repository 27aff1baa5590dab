import cupy as cp
from cupy.cuda import runtime, texture

module = cp.RawModule(
    code='template <int Gain> __global__ void amplify(cudaTextureObject_t image, float *out) {\n'
         '    int x = threadIdx.x, y = blockIdx.x;\n'
         '    out[y * blockDim.x + x] = Gain * tex2D<float>(image, x + 1.0f, y + 0.5f);\n'
         '}\n',
    name_expressions=['amplify<3>'],
)

pixels = cp.arange(16 * 128, dtype=cp.float32).reshape(16, 128)
image = texture.TextureObject(
    texture.ResourceDescriptor(
        runtime.cudaResourceTypePitch2D, arr=pixels, width=128, height=16, pitchInBytes=512,
        chDesc=texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat),
    ),
    texture.TextureDescriptor((runtime.cudaAddressModeClamp,) * 2, runtime.cudaFilterModeLinear, runtime.cudaReadModeElementType),
)
out = cp.empty_like(pixels)
module.get_function('amplify<3>')((16,), (128,), (image, out))
print('sum', float(out.sum()))
