import cupy as cp
from cupy.cuda import runtime, texture

source = r'''
extern "C" __global__ void turn(float *out, cudaTextureObject_t image, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * side + x] = tex2D<float>(image, y + 0.75f, side - x - 0.25f);
}
'''

side = 32
array = texture.CUDAarray(texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat), side, side)
array.copy_from(cp.arange(side * side, dtype=cp.float32).reshape(side, side))
image = texture.TextureObject(
    texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array),
    texture.TextureDescriptor((runtime.cudaAddressModeClamp,) * 2, runtime.cudaFilterModeLinear, runtime.cudaReadModeElementType),
)
out = cp.zeros((side, side), dtype=cp.float32)
cp.RawKernel(source, 'turn')((2, 2), (16, 16), (out, image, cp.int32(side)))
print('sum', float(out.sum()))
