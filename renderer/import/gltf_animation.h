#pragma once

#include <vector>

#include "renderer/scene/rig.h"

namespace tinygltf {
class Model;
}

namespace farlight {

/// `places` gives, for each of the file's nodes, its index in `nodes` or -1.
std::vector<Animation> ReadGltfAnimations(const tinygltf::Model& gltf,
                                          const std::vector<int32_t>& places,
                                          const std::vector<RigNode>& nodes);

}  // namespace farlight
