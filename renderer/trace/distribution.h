#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// Picks an index in proportion to its weight, in order, so that well-spread numbers stay so.
class Distribution {
 public:
  Distribution() = default;
  explicit Distribution(std::span<const float> weights) : ends_(weights.size() + 1) {
    for (const float weight : weights) total_ += weight;
    double sum = 0;
    for (size_t i = 0; i < weights.size() && total_ > 0; ++i)
      ends_[i + 1] = static_cast<float>((sum += weights[i]) / total_);
  }

  double total() const { return total_; }
  float Chance(size_t index) const { return ends_[index + 1] - ends_[index]; }

  /// Leaves `u` uniform again. @pre The total is positive.
  uint32_t Pick(float& u) const {
    size_t first = 0;
    for (size_t count = ends_.size() - 1; count > 1; count -= count / 2)
      first += ends_[first + count / 2] <= u ? count / 2 : 0;
    u = std::min((u - ends_[first]) / Chance(first), kAlmostOne);
    return first;
  }

 private:
  std::vector<float> ends_;
  double total_ = 0;
};

}  // namespace farlight::trace
