// From a scene's lights and glowing surfaces to emitters.
#pragma once

#include <vector>

#include "renderer/trace/emitter.h"

namespace farlight::trace {

/// `origin` is that of the RayScene. @pre The light is not ambient.
Emitter EmitterOf(const Light& light, const Eigen::Isometry3d& world_from_light, const Eigen::Vector3d& origin);

/// Appends one emitter for each triangle of a small glowing surface, and one for the whole of any
/// other. Returns the index of each surface's first, or Emitter::kNoSurface.
std::vector<uint32_t> AddGlowingSurfaces(const rays::RayScene& scene, std::vector<Emitter>& emitters);

}  // namespace farlight::trace
