#pragma once
#include <string.h>

template <typename... Ts> void zero(Ts &...objects) { (memset(&objects, 0, sizeof objects), ...); }
