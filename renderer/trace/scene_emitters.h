// From a scene's lights and glowing surfaces to emitters.
#pragma once

#include <vector>

#include "renderer/trace/emitter.h"

namespace farlight::trace {

/// `origin` is that of the RayScene. @pre The light is not ambient.
Emitter MakeEmitter(const Light& light, const Eigen::Isometry3d& world_from_light,
                    const Eigen::Vector3d& origin);

/// If a surface glows, appends an emitter for each of its triangles or, if they are many, one for
/// the whole mesh. `margin` is as in an Emitter.
void AddGlowingSurface(const rays::RayScene& scene, uint32_t index, float margin,
                       std::vector<Emitter>& emitters);

/// Picks a triangle of a whole mesh by area and brightness, and leaves `u` uniform again.
uint32_t PickTriangle(const rays::RayScene& scene, const Emitter& mesh, float& u);

/// That triangle, with its area divided by its chance, so that its density is the mesh's.
Emitter TriangleOfMesh(const rays::RayScene& scene, const Emitter& mesh, uint32_t triangle);

}  // namespace farlight::trace
