#pragma once

#include <vector>

#include "renderer/scene/snapshot.h"

namespace farlight::raster {

struct PlacedLight {
  Light light;
  Eigen::Isometry3d world_from_light;
  std::array<Eigen::Vector3d, 3> corners{};  ///< Of a flat one, in the world.
  bool in_map = false;  ///< The environment's map gives its light, so it only casts a shadow.
};

/// Every light but the ambient and dark ones, as a directional light, a point or a spot. An area
/// light becomes a point at its centre that matches it from afar. A flat one keeps its kind, and is
/// a spot of 90 degrees that falls off as the cosine. A sun's radius is the sine of its half angle.
/// The environment's sun or constellation is among them. With `sized_sky` those have their sizes,
/// and its lesser sources join them.
std::vector<PlacedLight> AsPointLights(const Snapshot& snapshot, bool sized_sky);

}  // namespace farlight::raster
