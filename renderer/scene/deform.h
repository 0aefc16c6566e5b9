// Meshes that last one step. They have no levels of detail.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "renderer/scene/rig.h"

namespace farlight {

/// Gives the mesh these vertices and triangles, and measures it.
std::shared_ptr<const Mesh> MakeDeformedMesh(Mesh mesh, std::vector<Vertex> vertices,
                                             std::vector<uint32_t> indices);

/// Morphs, then skins. With no joints it only morphs.
std::shared_ptr<const Mesh> Deform(const std::shared_ptr<const Mesh>& rest,
                                   const Deformer& deformer, std::span<const float> weights,
                                   std::span<const Eigen::AffineCompact3f> joints);

}  // namespace farlight
