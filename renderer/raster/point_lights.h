#pragma once

#include <vector>

#include "renderer/scene/snapshot.h"

namespace farlight::raster {

struct PlacedLight {
  Light light;
  Eigen::Isometry3d world_from_light;
};

/// Every light but the ambient ones, as a directional light, a point or a spot. An area light
/// becomes a point at its centre that matches it from afar. A flat one keeps its kind, and is a
/// spot of 90 degrees that falls off as the cosine.
std::vector<PlacedLight> AsPointLights(const Snapshot& snapshot);

}  // namespace farlight::raster
