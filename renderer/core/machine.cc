#include "renderer/core/machine.h"

#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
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

uint64_t PhysicalMemoryBytes() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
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
