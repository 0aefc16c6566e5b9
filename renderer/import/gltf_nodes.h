#pragma once

#include <vector>

#include "renderer/scene/rig.h"

namespace tinygltf {
class Model;
}

namespace farlight {

/// One use of a mesh by the default scene.
struct MeshUse {
  int mesh = 0;
  int32_t node = 0;  ///< In the rig.
  int32_t skin = -1;
  Eigen::Affine3d node_from_mesh;
  Eigen::Affine3d model_from_mesh;
};

struct GltfNodes {
  Rig rig;
  std::vector<MeshUse> meshes;
};

/// Reads the hierarchy and all that hangs on it: skins, animations, lights and cameras.
GltfNodes ReadGltfNodes(const tinygltf::Model& gltf);

}  // namespace farlight
