#pragma once

#include <vector>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// A triangle as three affine functions of a point, each a gradient and an offset: its height over
/// the plane, and the weights of the second and third corners (Baldwin and Weber 2016).
template <typename T>
struct alignas(64) FlatTriangleOf {
  std::array<typename T::Triple, 3> gradients;
  std::array<typename T::Real, 3> offsets;
  typename T::Real least;  ///< A little under 0, so that no ray slips between two triangles.
  typename T::Whole surface;
  typename T::Whole triangle;
  typename T::Real unused;
};

using FlatTriangle = FlatTriangleOf<One>;

/// In a scene of a few boxes and walls, trying every triangle is several times faster than walking
/// a tree. Returns them all for such a scene, and none for any other.
std::vector<FlatTriangle> FewTriangles(const rays::RayScene& scene);

}  // namespace farlight::trace
