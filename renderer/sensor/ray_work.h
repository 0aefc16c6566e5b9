// Ray casting that is shared by the views of a step, and by later steps in which nothing has moved.
#pragma once

#include <memory>

#include "renderer/rays/ray_scene.h"
#include "renderer/scene/engine.h"

namespace farlight::sensor {

/// With its origin near `eye`.
std::shared_ptr<const rays::RayScene> RaySceneFor(const Snapshot& snapshot,
                                                  const Eigen::Vector3d& eye);

/// As CastHits.
Layers HitsFor(const Snapshot& snapshot, const View& view);

}  // namespace farlight::sensor
