// The outer layer of a glTF file: its JSON, and where its bytes are. tinygltf sees none of a
// file's URIs or images, because it would open paths, misread '+' and decode what nothing uses.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "renderer/import/asset_files.h"

namespace tinygltf {
class Model;
}

namespace farlight {

/// Lists the files that a .gltf or .glb needs: its buffers, and the images that textures use.
/// It only parses JSON, so it is safe outside the import process.
std::vector<Reference> ListGltfReferences(std::string_view file);

struct GltfImage {
  std::string place;     ///< For messages.
  std::string bytes;     ///< Encoded.
  int buffer_view = -1;  ///< Where the bytes are instead.
};

struct GltfDocument {
  std::shared_ptr<const tinygltf::Model> model;  ///< Its indices and ranges are not yet checked.
  std::map<int, GltfImage> images;               ///< Those that textures use.
  std::vector<std::string> warnings;
};

/// Call it only in the import process.
GltfDocument LoadGltfDocument(const AssetFiles& files);

}  // namespace farlight
