#pragma once

#include <Eigen/Geometry>
#include <array>
#include <span>
#include <vector>

#include "renderer/import/facets.h"

namespace farlight {

/// Tells whether a point lies near a surface.
class Proximity {
 public:
  using Triangle = std::array<Eigen::Vector3f, 3>;

  /// @pre There is a triangle.
  explicit Proximity(std::span<const Triangle> triangles);

  /// `near` starts at 0 and notes where the last point was found, as the next is often close by.
  bool Within(const Eigen::Vector3f& point, float distance2, size_t& near) const;

 private:
  struct Centre;
  struct Boxes {
    FourVectors<3> least;
    FourVectors<3> most;
  };

  Eigen::AlignedBox3f Build(size_t node, std::span<Centre> centres, size_t room,
                            std::span<const Triangle> triangles);
  /// Leaves out the child `searched`.
  bool Search(size_t node, size_t searched, const Eigen::Vector3f& point, float distance2,
              size_t& near) const;

  // An implicit tree, filled from the left: node i has the children 4i + 1 to 4i + 4, and the
  // leaves follow the nodes.
  std::vector<Boxes> nodes_;
  std::vector<std::array<FourVectors<3>, 3>> leaves_;
};

}  // namespace farlight
