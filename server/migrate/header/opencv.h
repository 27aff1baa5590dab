// Stands in for OpenCV's bindTexture(&texture, image), where the image is a PtrStepSz.
#ifndef TEXBIND_OPENCV
#define TEXBIND_OPENCV

#include <type_traits>

namespace texbind {

template <class Image> cudaError_t bindImage(AnyTexture texture, const Image& image) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<typename std::decay<decltype(*image.data)>::type>();
  return bindTexture2D(nullptr, texture, image.data, format, image.cols, image.rows, image.step);
}

}  // namespace texbind

#endif  // TEXBIND_OPENCV
