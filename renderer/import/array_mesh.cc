#include "renderer/import/array_mesh.h"

#include "renderer/import/prepare_mesh.h"

namespace farlight {

std::shared_ptr<const Model> MakeArrayModel(MeshData mesh) {
  auto model = std::make_shared<Model>();
  if (auto prepared = PrepareMesh(mesh)) {
    mesh.closed = prepared->closed;
    model->parts.push_back({.mesh = std::move(prepared)});
  }
  model->arrays = std::make_shared<MeshData>(std::move(mesh));
  return model;
}

std::shared_ptr<const Model> Deformed(const Model& model, std::span<const float> positions,
                                      std::span<const float> normals) {
  MeshData mesh = *model.arrays;
  for (size_t i = 0; i < positions.size(); ++i) mesh.vertices[i / 3].position[i % 3] = positions[i];
  for (size_t i = 0; i < normals.size(); ++i) mesh.vertices[i / 3].normal[i % 3] = normals[i];
  if (normals.empty() && mesh.has_normals) SmoothNormals(mesh);
  mesh.has_normals |= !normals.empty();
  auto deformed = std::make_shared<Model>(Model{.arrays = model.arrays});
  if (auto prepared = PrepareDeformedMesh(std::move(mesh)))
    deformed->parts.push_back({.mesh = std::move(prepared)});
  return deformed;
}

}  // namespace farlight
