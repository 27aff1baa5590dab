// Plain C++ binds a reference that it knows only by its address. Its runtime header comes from tables.h.
#include "tables.h"
#include "../kit.h"

int main() {
  float* out = table<float>(4, 0);
  textureReference* tone = const_cast<textureReference*>(toneReference());
  cudaBindTextureToArray(tone, picture<float>(4, 4, 1), &tone->channelDesc);
  applyTone(out);
  show("as bound", out);
  const textureReference saved = *tone;
  tone->normalized = 1;
  tone->addressMode[0] = cudaAddressModeWrap;
  applyTone(out);
  show("wrapped", out);
  *tone = saved;
  applyTone(out);
  show("restored", out);
}
