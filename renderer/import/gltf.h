#pragma once

#include "renderer/import/asset_files.h"
#include "renderer/scene/model.h"

namespace farlight {

/// Imports the default scene of a .gltf or .glb, with +y turned to +z. Errors name the place in
/// the file. Call it only in the import process.
Model ImportGltf(const AssetFiles& files);

}  // namespace farlight
