#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <string>
#include <vector>

#include "renderer/scene/material.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/rig.h"

namespace farlight {

struct MeshData;

struct Part {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Eigen::Affine3d model_from_mesh = Eigen::Affine3d::Identity();  ///< At rest.
  int32_t node = -1;                                              ///< In the rig.
  Eigen::Affine3d node_from_mesh = Eigen::Affine3d::Identity();
  int32_t skin = -1;
  std::shared_ptr<const Deformer> deformer;  ///< Null if it is rigid.
};

/// Other materials for some parts.
struct Variant {
  std::string name;
  std::vector<uint32_t> replaced;
  std::vector<Part> parts;  ///< One for each of those.
};

/// What an object shows: a file's meshes, a shape or an array mesh. Immutable once shared.
struct Model {
  std::vector<Part> parts;
  Rig rig;
  std::vector<Variant> variants;
  char up_axis = 'z';                      ///< Of its file.
  bool solid = false;                      ///< A closed built-in shape.
  std::vector<std::string> warnings;       ///< What the file holds that is not drawn.
  std::shared_ptr<const MeshData> arrays;  ///< Of an array mesh as first given, for deforming it.
  Attachment bounds;
};

}  // namespace farlight
