#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <string>
#include <vector>

#include "renderer/scene/material.h"
#include "renderer/scene/mesh.h"

namespace farlight {

struct MeshData;

struct Part {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Eigen::Affine3d model_from_mesh = Eigen::Affine3d::Identity();
};

/// What an object shows: a file's meshes, a shape or an array mesh. Immutable once shared.
struct Model {
  std::vector<Part> parts;
  bool solid = false;                      ///< A closed built-in shape.
  std::vector<std::string> warnings;       ///< What the file holds that is not drawn.
  std::shared_ptr<const MeshData> arrays;  ///< Of an array mesh as first given, for deforming it.
};

}  // namespace farlight
