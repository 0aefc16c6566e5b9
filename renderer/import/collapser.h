// Half-edge collapses under a rising tolerance. Each removed vertex stays attached to the nearest
// triangle as a sample, so errors are measured against the input and do not pile up (Klein et al.
// 1996).
#pragma once

#include <memory>

#include "renderer/import/proximity.h"
#include "renderer/import/simplify.h"

namespace farlight::collapse {

using Eigen::Vector3f;
using Vector8f = Eigen::Matrix<float, 8, 1>;

inline constexpr uint32_t kNone = ~0U;
/// A vertex with more triangles stays.
inline constexpr size_t kMaxFan = 24;

struct Sample {
  Vector8f place;  // Position, and both texture coordinates scaled to lengths.
  Vector8f look;   // Normal and colour.
  float area = 0;
  uint32_t next = kNone;    // In the list of its triangle or, until it is removed, of its position.
  uint32_t removed_in = 0;  // A pass.
};

struct Triangle {
  std::array<Corner, 3> corners;
  uint32_t samples = kNone;
  bool alive = true;
  float gap = 0;  // No point of it is farther from the input.
};

struct Point {
  Vector3f position;
  std::vector<uint32_t> triangles;  // Some may be dead.
  uint32_t samples = kNone;
  float blocked_below = 0;  // A squared tolerance under which no collapse of it will pass.
  uint32_t changed_in = 0;  // The last pass that changed its fan.
};

struct Shrinking {
  std::vector<Sample> samples;
  std::vector<Point> points;
  std::vector<Triangle> triangles;
  std::unique_ptr<Proximity> input;
  bool textured = false;
};

struct Progress {
  uint32_t last_pass = 0;
  size_t removed = 0;  // Triangles.
};

/// Removes what it can of `points`, which are in order, where their fans lie within their range. So
/// calls for other ranges can run at the same time, with the same result in any order.
Progress CollapseAll(Shrinking& mesh, std::span<const uint32_t> points, float tolerance2,
                     uint32_t last_pass);

}  // namespace farlight::collapse
