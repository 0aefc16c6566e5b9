// The files that OBJ, MTL and DAE files name. It only scans text, so it is safe outside the import
// process.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "renderer/import/asset_files.h"

namespace farlight {

/// The file that another machine wrote down as `written`: at that path if it is relative, else
/// beside the file that names it.
std::optional<std::string_view> FindSideFile(const AssetFiles& files, std::string_view written);

/// Every reference is optional. `type` is a FileType.
std::vector<Reference> ListMeshFileReferences(const std::string& type, std::string_view file);

/// A texture of an MTL file.
struct MtlMap {
  std::string file;
  std::array<float, 2> scale{1, 1};  ///< With the offset, of coordinates that have v up.
  std::array<float, 2> offset{};
  float bump = 1;
  bool clamp = false;
};

/// By the material, and one of "map_kd", "map_ke", "norm" and "bump".
using MtlMaps = std::map<std::pair<std::string, std::string>, MtlMap>;

/// Assimp drops most of a map's options.
MtlMaps ReadMtlMaps(std::string_view mtl);

/// The material libraries of an OBJ file, as written.
std::vector<std::string> MaterialLibraries(std::string_view obj);

}  // namespace farlight
