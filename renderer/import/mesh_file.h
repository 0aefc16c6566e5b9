#pragma once

#include "renderer/import/asset_files.h"
#include "renderer/scene/model.h"

namespace farlight {

/// Imports an OBJ, STL, PLY or DAE file. A DAE file's unit and up axis are followed; the others are
/// taken as they are. Call it only in the import process.
Model ImportMeshFile(const AssetFiles& files);

}  // namespace farlight
