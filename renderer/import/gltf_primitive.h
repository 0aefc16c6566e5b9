#pragma once

#include <optional>

#include "renderer/import/gltf_coordinates.h"
#include "renderer/import/mesh_data.h"
#include "renderer/scene/rig.h"

namespace tinygltf {
class Model;
struct Primitive;
}  // namespace tinygltf

namespace farlight {

struct GltfPrimitive {
  MeshData mesh;
  std::optional<Deformer> deformer;  ///< For the file's vertices; see MeshData::origins.
  size_t file_vertices = 0;
  uint32_t joints = 0;  ///< How many its skin must have.
  bool unlit = false;   ///< It is points or lines with no normals.
};

GltfPrimitive ReadGltfPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& source,
                                const UvPlan& plan);

/// Gives a mesh that bends no levels of detail. Both are null if it has no triangles.
std::pair<std::shared_ptr<const Mesh>, std::shared_ptr<const Deformer>> Prepare(
    GltfPrimitive primitive);

}  // namespace farlight
