#include "renderer/import/proximity.h"

#include <tbb/parallel_invoke.h>

#include <bit>

namespace farlight {

using Eigen::Vector3f;

constexpr size_t kTrianglesATask = 50'000;

Proximity::Proximity(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), boxes_(2 * std::bit_ceil(triangles_.size() / 4 + 1)) {
  Build(1);
}

std::pair<size_t, size_t> Proximity::RangeOf(size_t node) const {
  const size_t row = std::bit_floor(node);
  return {(node - row) * triangles_.size() / row, (node - row + 1) * triangles_.size() / row};
}

void Proximity::Build(size_t node) {
  const auto [begin, end] = RangeOf(node);
  for (size_t i = begin; i < end; ++i) {
    for (const Vector3f& corner : triangles_[i]) boxes_[node].extend(corner);
  }
  if (2 * node >= boxes_.size()) return;
  Eigen::Index axis = 0;
  boxes_[node].sizes().maxCoeff(&axis);
  const auto centre = [&](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; };
  Triangle* all = triangles_.data();
  std::nth_element(all + begin, all + RangeOf(2 * node).second, all + end,
                   [&](const Triangle& a, const Triangle& b) { return centre(a) < centre(b); });
  if (end - begin > kTrianglesATask)
    return tbb::parallel_invoke([&] { Build(2 * node); }, [&] { Build(2 * node + 1); });
  Build(2 * node);
  Build(2 * node + 1);
}

bool Proximity::Search(size_t node, const Vector3f& point, float distance2, size_t& near) const {
  const Eigen::AlignedBox3f& box = boxes_[node];
  if ((point - point.cwiseMax(box.min()).cwiseMin(box.max())).squaredNorm() > distance2)
    return false;
  if (2 * node < boxes_.size())
    return Search(2 * node, point, distance2, near) || Search(2 * node + 1, point, distance2, near);
  const auto [begin, end] = RangeOf(node);
  for (size_t i = begin; i < end; ++i) {
    const auto& [a, b, c] = triangles_[i];
    if (Facet(a, b, c).Nearest(point).first > distance2) continue;
    near = node;
    return true;
  }
  return false;
}

bool Proximity::Within(const Vector3f& point, float distance2, size_t& near) const {
  // Outward from where the last point was found.
  if (Search(near, point, distance2, near)) return true;
  for (size_t node = near; node > 1; node /= 2) {
    if (Search(node ^ 1, point, distance2, near)) return true;
  }
  return false;
}

}  // namespace farlight
