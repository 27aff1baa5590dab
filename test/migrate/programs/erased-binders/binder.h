#pragma once
struct textureReference;

class Binder {
 public:
  Binder(const textureReference& target, cudaArray_t array);
  ~Binder();
  void smooth(bool isOn);

 private:
  textureReference* target_;
};
