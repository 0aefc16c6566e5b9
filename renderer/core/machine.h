#pragma once

#include <cstdint>
#include <filesystem>

namespace farlight {

/// How many threads can run at once: the CPUs that this process may use, or its cgroup's quota if
/// that is less. Neither llvmpipe nor TBB looks at the quota.
int CpuBudget(const std::filesystem::path& cpu_max = "/sys/fs/cgroup/cpu.max");

/// The machine's memory, or the cgroup's limit if that is less.
uint64_t UsableMemoryBytes();

/// This process's resident size, less the files that it maps, which the system can take back.
uint64_t HeldMemoryBytes();

/// Makes the allocator keep some tens of megabytes that are freed, so that each frame's images need
/// not be mapped anew, which costs more than filling them.
void KeepFreeMemory();

/// Gives freed memory back to the system. It may take milliseconds.
void ReturnFreeMemory();

/// The largest resident size that this process has had.
uint64_t PeakMemoryBytes();

/// Floats in this processor's widest vector: 16, 8 or 4. So that one machine can test them all,
/// FARLIGHT_MAX_LANES caps it; 0 there makes a software device shade pixels as a GPU does.
int VectorLanes();

}  // namespace farlight
