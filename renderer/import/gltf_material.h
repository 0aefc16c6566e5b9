#pragma once

#include <map>
#include <set>

#include "renderer/import/gltf_container.h"
#include "renderer/scene/material.h"

namespace farlight {

/// Reads the materials with these indices, and decodes their textures. -1 is glTF's default.
std::map<int, Material> ReadGltfMaterials(const GltfDocument& document,
                                          const std::set<int>& indices,
                                          std::set<std::string>& warnings);

}  // namespace farlight
