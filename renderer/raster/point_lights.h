#pragma once

#include <vector>

#include "renderer/scene/snapshot.h"

namespace farlight::raster {

struct PlacedLight {
  Light light;
  Eigen::Isometry3d world_from_light;
  std::array<Eigen::Vector3d, 3> corners{};  ///< Of a flat one, in the world.
};

/// Every light but the ambient and dark ones, as a directional light, a point or a spot. An area
/// light becomes a point at its centre that matches it from afar. A flat one keeps its kind, and is
/// a spot of 90 degrees that falls off as the cosine. A sun's radius is the sine of its half angle.
std::vector<PlacedLight> AsPointLights(const Snapshot& snapshot);

}  // namespace farlight::raster
