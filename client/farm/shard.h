#pragma once

#include <cstdint>
#include <string_view>

namespace farlight::farm {

/// Frames `index`, `index + count` and so on.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;
};

/// Reads "I/N". In "auto/N" the index is that of Slurm's array task or Kubernetes' indexed pod, and
/// in "auto" Slurm gives the count too. Throws Error.
Shard ReadShard(std::string_view text);

}  // namespace farlight::farm
