// Models of triangles that users give as arrays. Each throws Error if they are not valid.
#pragma once

#include <memory>
#include <span>

#include "renderer/import/mesh_data.h"
#include "renderer/scene/model.h"

namespace farlight {

std::shared_ptr<const Model> MakeArrayModel(MeshData mesh);

/// The model with other vertices, at three numbers each. `normals` may be empty.
/// @pre It has `arrays`, with as many vertices.
std::shared_ptr<const Model> Deformed(const Model& model, std::span<const float> positions,
                                      std::span<const float> normals);

}  // namespace farlight
