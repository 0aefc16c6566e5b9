#include "renderer/import/mesh_file_materials.h"

#include <assimp/material.h>

#include <algorithm>
#include <cmath>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/prepare_texture.h"

namespace farlight {
namespace {

float Bounded(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

MaterialFactors ReadFactors(const aiMaterial& source) {
  const auto get = [&](const char* key, unsigned type, unsigned index, auto value) {
    source.Get(key, type, index, value);
    return value;
  };
  const aiColor3D diffuse = get(AI_MATKEY_COLOR_DIFFUSE, aiColor3D(1));
  const aiColor3D emissive = get(AI_MATKEY_COLOR_EMISSIVE, aiColor3D(0));
  MaterialFactors factors;
  for (int i = 0; i < 3; ++i) {
    factors.base_color[i] = Bounded(diffuse[i], 1);
    factors.emissive[i] = Bounded(emissive[i], limits::kMagnitude);
  }
  // Walter et al. 2007: an exponent n has the lobe of alpha^2 = 2 / (n + 2).
  const float exponent = Bounded(get(AI_MATKEY_SHININESS, 0.0f), 1e6f);
  factors.roughness = std::pow(2 / (exponent + 2), 0.25f);
  // MTL's Pr and Pm. Assimp gives a roughness of 1 where there is none.
  if (const float given = get(AI_MATKEY_ROUGHNESS_FACTOR, 1.0f); given < 1)
    factors.roughness = Bounded(given, 1);
  factors.metallic = Bounded(get(AI_MATKEY_METALLIC_FACTOR, 0.0f), 1);
  // Exporters disagree on which end of the scale is clear, and none means to hide a surface.
  if (const float opacity = get(AI_MATKEY_OPACITY, 1.0f); opacity > 0 && opacity < 1) {
    factors.opacity = opacity;
    factors.alpha_mode = AlphaMode::kBlend;
  }
  return factors;
}

// Blender writes normal maps as bump maps. Their mean is blue, where heights are grey.
bool HoldsNormals(const Texture& texture) {
  const uint32_t mean = texture.texels.back();
  return (mean >> 16 & 0xff) > std::max(mean & 0xff, mean >> 8 & 0xff) + 16;
}

}  // namespace

MeshFileMaterials::MeshFileMaterials(const AssetFiles& files, std::set<std::string>& warnings)
    : files_(files), warnings_(warnings) {
  for (const auto& [path, bytes] : files.side) {
    if (FileType(path) == ".mtl") maps_.merge(ReadMtlMaps(bytes));
  }
}

MtlMap MeshFileMaterials::MapOf(const aiMaterial& source, const char* keyword, int type) const {
  if (const auto found = maps_.find({source.GetName().C_Str(), keyword}); found != maps_.end())
    return found->second;
  aiString name;
  source.GetTexture(static_cast<aiTextureType>(type), 0, &name);
  return {name.C_Str()};
}

std::shared_ptr<const Texture> MeshFileMaterials::Load(const std::string& written,
                                                       TexelFormat format) {
  const auto [entry, added] = loaded_.try_emplace({written, format});
  if (!added) return entry->second;
  if (const auto file = FindSideFile(files_, written)) {
    entry->second = At(Quoted(written), [&] { return ImportTexture(*file, format); });
  } else {
    warnings_.insert(fmt::format("its texture {} cannot be read", Quoted(written)));
  }
  return entry->second;
}

Material MeshFileMaterials::Read(const aiMaterial& source) {
  Material material;
  if (files_.type == ".stl" || files_.type == ".ply" ||
      source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME))
    return material;
  static_cast<MaterialFactors&>(material) = ReadFactors(source);
  const auto use = [&](TextureSlot slot, const MtlMap& map) {
    if (map.file.empty()) return false;
    const Wrap wrap = map.clamp ? Wrap::kClamp : Wrap::kRepeat;
    const auto [across, up] = map.scale;
    material.textures[slot] = {Load(map.file, FormatFor(slot)),
                               {wrap, wrap},
                               {across, 0, map.offset[0], 0, up, 1 - up - map.offset[1]}};
    return material.textures[slot].texture != nullptr;
  };
  // The colour beside a texture is a leftover of the tool, often grey or black.
  if (const MtlMap color = MapOf(source, "map_kd", aiTextureType_DIFFUSE); use(kBaseColor, color)) {
    material.base_color = {1, 1, 1};
    if (MapOf(source, "map_d", aiTextureType_OPACITY).file == color.file && material.opacity == 1)
      material.alpha_mode = AlphaMode::kMask;
  }
  if (use(kEmissive, MapOf(source, "map_ke", aiTextureType_EMISSIVE)) &&
      material.emissive == std::array<float, 3>{})
    material.emissive = {1, 1, 1};
  MtlMap bumps = MapOf(source, "norm", aiTextureType_NORMALS);
  const bool surely_normals = files_.type == ".obj" && !bumps.file.empty();
  if (bumps.file.empty()) bumps = MapOf(source, "bump", aiTextureType_HEIGHT);
  if (!use(kNormal, bumps)) return material;
  material.normal_scale = bumps.bump;
  if (!surely_normals && !HoldsNormals(*material.textures[kNormal].texture)) {
    material.textures[kNormal] = {};
    warnings_.insert(fmt::format(
        "its bump map {} holds heights, which are ignored; give a normal map", Quoted(bumps.file)));
  }
  return material;
}

}  // namespace farlight
