#include "renderer/trace/kernel.h"

#include <cstdlib>

namespace farlight::trace {

Kernel BestKernel() {
#ifdef FARLIGHT_X86_KERNELS
  // So that one machine can test all three.
  const char* limit = std::getenv("FARLIGHT_MAX_LANES");
  const int lanes = limit != nullptr ? std::atoi(limit) : 16;
  if (lanes >= 16 && __builtin_cpu_supports("x86-64-v4")) return wide::avx512::TraceTile;
  if (lanes >= 8 && __builtin_cpu_supports("x86-64-v3")) return wide::avx2::TraceTile;
#endif
  return wide::baseline::TraceTile;
}

}  // namespace farlight::trace
