#pragma once

#include <span>

namespace farlight::trace {

/// Fills `ends`, which has one more entry, with the running share of the total from 0 to 1; or with
/// zeros if there is none. Returns the total.
inline double Accumulate(std::span<const float> weights, float* ends) {
  double total = 0;
  for (const float weight : weights) total += weight;
  double sum = 0;
  *ends = 0;
  for (const float weight : weights)
    *++ends = total > 0 ? static_cast<float>((sum += weight) / total) : 0;
  return total;
}

}  // namespace farlight::trace
