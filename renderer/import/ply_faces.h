#pragma once

#include <string_view>

#include "renderer/import/mesh_data.h"

namespace farlight {

/// Gives triangles the colours of the faces that they were cut from, if the PLY file has any.
/// Assimp reads only those of vertices. @pre The triangles are valid, and in the faces' order.
void PaintPlyFaces(std::string_view file, MeshData& mesh);

}  // namespace farlight
