#pragma once

#include <memory>
#include <vector>

#include "renderer/import/mesh_data.h"

namespace farlight {

struct MeshLevel {
  MeshData mesh;
  float error = 0;
};

/// Validates and completes a mesh, and gives it levels of detail. Returns null if it has no
/// triangle with three distinct corners.
std::shared_ptr<const Mesh> PrepareMesh(MeshData mesh);

/// The same for a surface whose levels are already known, finest first.
std::shared_ptr<const Mesh> PrepareMesh(std::vector<MeshLevel> levels);

/// For a mesh that lasts one step: it gets no levels of detail.
std::shared_ptr<const Mesh> PrepareDeformedMesh(MeshData mesh);

}  // namespace farlight
