#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <span>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/core/parallel.h"

namespace farlight {

/// The run of source pixels that one target pixel covers along an axis, and their shares of it.
struct Footprint {
  int first = 0;
  std::vector<float> weights;
};

inline std::vector<Footprint> Footprints(int64_t from, int64_t to) {
  std::vector<Footprint> footprints(to);
  for (int64_t i = 0; i < to; ++i) {
    footprints[i].first = static_cast<int>(i * from / to);
    for (int64_t j = footprints[i].first; j * to < (i + 1) * from; ++j) {
      const int64_t overlap = std::min((j + 1) * to, (i + 1) * from) - std::max(j * to, i * from);
      footprints[i].weights.push_back(static_cast<float>(overlap) / static_cast<float>(from));
    }
  }
  return footprints;
}

/// At a place from 0 to 1 each way. `load(i)` returns pixel i.
template <typename Value, typename Load>
Value Bilinear(Extent size, float u, float v, const Load& load) {
  const auto between = [](int count, float place, const auto& at) -> Value {
    const float x =
        std::clamp(place * static_cast<float>(count) - 0.5f, 0.0f, static_cast<float>(count - 1));
    const int low = static_cast<int>(x);
    const float share = x - static_cast<float>(low);
    return (1 - share) * at(low) + share * at(std::min(low + 1, count - 1));
  };
  return between(size.height, v, [&](size_t y) {
    return between(size.width, u, [&](size_t x) -> Value { return load(y * size.width + x); });
  });
}

/// Resizes by area, which keeps the mean. `load(i)` returns source pixel i as an Eigen::Array4f,
/// and `store(i, value)` takes target pixel i. Both are called on several threads.
template <typename Load, typename Store>
void Resample(Extent from, Extent to, const Load& load, const Store& store) {
  const std::vector<Footprint> columns = Footprints(from.width, to.width);
  const std::vector<Footprint> all_rows = Footprints(from.height, to.height);
  const size_t rows_a_task = 1 + (1 << 16) * all_rows.size() / from.area();
  ParallelRuns(all_rows.size(), rows_a_task, [&](size_t first, size_t end) {
    std::vector<Eigen::Array4f> sums(from.width);
    size_t target = first * to.width;
    for (const Footprint& rows : std::span(all_rows).subspan(first, end - first)) {
      std::fill(sums.begin(), sums.end(), Eigen::Array4f::Zero());
      size_t source = static_cast<size_t>(rows.first) * from.width;
      for (const float weight : rows.weights) {
        for (Eigen::Array4f& sum : sums) sum += weight * load(source++);
      }
      for (const Footprint& column : columns) {
        Eigen::Array4f value = Eigen::Array4f::Zero();
        const Eigen::Array4f* sum = &sums[column.first];
        for (const float weight : column.weights) value += weight * *sum++;
        store(target++, value);
      }
    }
  });
}

}  // namespace farlight
