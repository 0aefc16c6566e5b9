// The files that OBJ, MTL and DAE files name. It only scans text, so it is safe outside the import
// process.
#pragma once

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

/// The material libraries of an OBJ file, as written.
std::vector<std::string> MaterialLibraries(std::string_view obj);

}  // namespace farlight
