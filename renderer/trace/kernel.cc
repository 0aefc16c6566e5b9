#include "renderer/trace/kernel.h"

#include <cstdlib>

namespace farlight::trace {

Kernel BestKernel() {
#ifdef FARLIGHT_X86_KERNELS
  // So that one machine can test all three.
  const char* limit = std::getenv("FARLIGHT_MAX_LANES");
  const int lanes = limit != nullptr ? std::atoi(limit) : 16;
  // Clang knows the features of x86-64-v3 and v4 only one by one.
  const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  if (lanes >= 16 && v4) return wide::avx512::TraceTile;
  if (lanes >= 8 && v3) return wide::avx2::TraceTile;
#endif
  return wide::baseline::TraceTile;
}

}  // namespace farlight::trace
