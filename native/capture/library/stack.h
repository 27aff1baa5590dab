// Where the program made a call, as addresses that call-sites.ts turns into lines.
#pragma once
#include "json.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

using Stack = std::vector<void *>;

inline Stack currentStack() {
  Stack stack(48);
  stack.resize(backtrace(stack.data(), stack.size()));
  return stack;
}

inline Json describe(const Stack &stack) {
  char program[4096] = "";
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) return list();
  Dl_info own;
  dladdr(reinterpret_cast<void *>(&currentStack), &own);
  std::vector<Json> frames;
  for (void *frame : stack) {
    Dl_info info;
    link_map *module;
    if (!dladdr1(frame, &info, reinterpret_cast<void **>(&module), RTLD_DL_LINKMAP) || info.dli_fbase == own.dli_fbase)
      continue;
    // A frame holds the address after its call, which may belong to the next line.
    frames.push_back(list(*module->l_name ? module->l_name : program, address(frame) - module->l_addr - 1));
  }
  return frames;
}
