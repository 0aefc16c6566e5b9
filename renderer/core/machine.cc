#include "renderer/core/machine.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace farlight {

int CpuBudget(const std::filesystem::path& cpu_max) {
  cpu_set_t allowed;
  int cpus = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream file(cpu_max); file >> quota >> period && quota > 0 && period > 0) {
    cpus = static_cast<int>(std::min<int64_t>(cpus, (quota + period - 1) / period));
  }
  return cpus;
}

int VectorLanes() {
  const char* given = std::getenv("FARLIGHT_MAX_LANES");
  const int64_t limit = given != nullptr ? std::strtol(given, nullptr, 10) : 16;
#ifdef __x86_64__
  // Clang knows the features of x86-64-v3 and v4 only one by one.
  const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  if (limit >= 16 && v4) return 16;
  if (limit >= 8 && v3) return 8;
#endif
  return limit >= 4 ? 4 : 0;
}

uint64_t UsableMemoryBytes() {
  const uint64_t physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  uint64_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(limit, physical) : physical;
}

uint64_t HeldMemoryBytes() {
  // It is read for each step, so it stays open.
  static const int kStatm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text{};
  uint64_t whole = 0;
  uint64_t resident = 0;
  uint64_t mapped = 0;
  if (pread(kStatm, text.data(), text.size() - 1, 0) > 0)
    std::istringstream(text.data()) >> whole >> resident >> mapped;
  return (resident - mapped) * sysconf(_SC_PAGESIZE);
}

void KeepFreeMemory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void ReturnFreeMemory() { malloc_trim(0); }

uint64_t PeakMemoryBytes() {
  // Not getrusage, which starts from the peak of the process that launched this one.
  std::ifstream status("/proc/self/status");
  uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return kibibytes * 1024;
}

}  // namespace farlight
