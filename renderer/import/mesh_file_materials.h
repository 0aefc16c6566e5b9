#pragma once

#include <map>
#include <set>
#include <string>

#include "renderer/import/asset_files.h"
#include "renderer/import/mesh_file_references.h"
#include "renderer/scene/material.h"

struct aiMaterial;

namespace farlight {

/// Turns the Phong materials of OBJ and DAE files into ours.
class MeshFileMaterials {
 public:
  MeshFileMaterials(const AssetFiles& files, std::set<std::string>& warnings);

  Material Read(const aiMaterial& source);

 private:
  /// Null, with a warning, if the file is missing.
  std::shared_ptr<const Texture> Load(const std::string& written, TexelFormat format);

  /// By its keyword in an MTL file, or else by Assimp's aiTextureType.
  MtlMap MapOf(const aiMaterial& source, const char* keyword, int type) const;

  const AssetFiles& files_;
  MtlMaps maps_;
  std::set<std::string>& warnings_;
  std::map<std::pair<std::string, TexelFormat>, std::shared_ptr<const Texture>> loaded_;
};

}  // namespace farlight
