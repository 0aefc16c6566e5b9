#include "renderer/import/proximity.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

namespace farlight {

using Eigen::AlignedBox3f;
using Eigen::Vector3f;

constexpr size_t kTrianglesATask = 20'000;

struct Proximity::Centre {
  Vector3f place;
  uint32_t triangle = 0;
};

Proximity::Proximity(std::span<const Triangle> triangles) : leaves_((triangles.size() + 3) / 4) {
  std::vector<Centre> centres(triangles.size());
  for (uint32_t i = 0; i < centres.size(); ++i)
    centres[i] = {triangles[i][0] + triangles[i][1] + triangles[i][2], i};
  size_t room = 16;
  while (room < triangles.size()) room *= 4;
  nodes_.resize((room / 4 - 1) / 3);
  Build(0, centres, room, triangles);
}

// The node has `room` for triangles.
AlignedBox3f Proximity::Build(size_t node, std::span<Centre> centres, size_t room,
                              std::span<const Triangle> triangles) {
  AlignedBox3f whole;
  if (centres.empty()) return whole;
  if (node >= nodes_.size()) {
    for (int i = 0; i < 12; ++i) {
      const Vector3f& corner = triangles[centres[i / 3 % centres.size()].triangle][i % 3];
      whole.extend(corner);
      for (int axis = 0; axis < 3; ++axis)
        leaves_[node - nodes_.size()][i % 3][axis][i / 3] = corner[axis];
    }
    return whole;
  }
  const auto part = [&](size_t first, size_t count) {
    const std::span<Centre> rest = centres.subspan(std::min(first, centres.size()));
    return rest.first(std::min(count, rest.size()));
  };
  const auto split = [&](size_t first, size_t half) {
    const std::span<Centre> both = part(first, 2 * half);
    if (both.size() <= half) return;
    AlignedBox3f box;
    for (const Centre& centre : both) box.extend(centre.place);
    Eigen::Index axis = 0;
    box.sizes().maxCoeff(&axis);
    std::nth_element(
        both.data(), &both[half], both.data() + both.size(),
        [&](const Centre& a, const Centre& b) { return a.place[axis] < b.place[axis]; });
  };
  split(0, room / 2);
  split(0, room / 4);
  split(room / 2, room / 4);
  std::array<AlignedBox3f, 4> boxes;
  const auto build = [&](size_t i) {
    boxes[i] = Build(4 * node + 1 + i, part(i * room / 4, room / 4), room / 4, triangles);
  };
  if (centres.size() > kTrianglesATask) {
    tbb::parallel_for(size_t{0}, size_t{4}, build);
  } else {
    for (size_t i = 0; i < 4; ++i) build(i);
  }
  for (int i = 0; i < 4; ++i) {
    whole.extend(boxes[i]);
    for (int axis = 0; axis < 3; ++axis) {
      nodes_[node].least[axis][i] = boxes[i].min()[axis];
      nodes_[node].most[axis][i] = boxes[i].max()[axis];
    }
  }
  return whole;
}

bool Proximity::Search(size_t node, size_t searched, const Vector3f& point, float distance2,
                       size_t& near) const {
  const auto& [least, most] = nodes_[node];
  FourVectors<3> gap;
  for (int axis = 0; axis < 3; ++axis)
    gap[axis] = (least[axis] - point[axis]).max(point[axis] - most[axis]).max(0.0f);
  const Four gap2 = Dot(gap, gap);
  uint32_t reached = 0;
  for (int i = 0; i < 4; ++i) reached |= (gap2[i] <= distance2 ? 1U : 0U) << i;
  for (; reached != 0; reached &= reached - 1) {
    const size_t child = 4 * node + 1 + std::countr_zero(reached);
    if (child == searched) continue;
    if (child < nodes_.size()) {
      if (Search(child, 0, point, distance2, near)) return true;
      continue;
    }
    const auto& [a, b, c] = leaves_[child - nodes_.size()];
    if (Facets<3>(a, b, c).Nearest(point.data()).distance2.minCoeff() > distance2) continue;
    near = node;
    return true;
  }
  return false;
}

bool Proximity::Within(const Vector3f& point, float distance2, size_t& near) const {
  // Outward from where the last point was found.
  for (size_t node = near, searched = 0;; searched = node, node = (node - 1) / 4) {
    if (Search(node, searched, point, distance2, near)) return true;
    if (node == 0) return false;
  }
}

}  // namespace farlight
