#pragma once

#include <string>
#include <string_view>

namespace farlight {

/// Throws Error if an STL or PLY file holds less than it declares. Assimp would load a part of
/// such a file, or hang. `type` is a FileType.
void CheckWhole(const std::string& type, std::string_view file);

}  // namespace farlight
