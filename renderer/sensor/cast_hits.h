#pragma once

#include <vector>

#include "renderer/rays/ray_scene.h"
#include "renderer/scene/engine.h"

namespace farlight::sensor {

/// Returns the depth, surface and triangle layers, from a ray through each pixel's centre.
Layers CastHits(const Snapshot& snapshot, const rays::RayScene& scene, const View& view);

/// For each of Contents::objects, how many pixels would show it if it were alone.
std::vector<uint32_t> CountUnhiddenPixels(const rays::RayScene& scene, const View& view);

}  // namespace farlight::sensor
