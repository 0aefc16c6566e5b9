#include "renderer/import/mesh_file_materials.h"

#include <assimp/material.h>

#include <algorithm>
#include <cmath>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/mesh_file_references.h"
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

}  // namespace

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
  const auto name_of = [&](aiTextureType type) {
    aiString name;
    source.GetTexture(type, 0, &name);
    return std::string(name.C_Str());
  };
  const auto use = [&](TextureSlot slot, aiTextureType type) {
    if (name_of(type).empty()) return false;
    material.textures[slot].texture = Load(name_of(type), FormatFor(slot));
    return material.textures[slot].texture != nullptr;
  };
  // The colour beside a texture is a leftover of the tool, often grey or black.
  if (use(kBaseColor, aiTextureType_DIFFUSE)) {
    material.base_color = {1, 1, 1};
    if (name_of(aiTextureType_OPACITY) == name_of(aiTextureType_DIFFUSE) && material.opacity == 1)
      material.alpha_mode = AlphaMode::kMask;
  }
  if (use(kEmissive, aiTextureType_EMISSIVE) && material.emissive == std::array<float, 3>{})
    material.emissive = {1, 1, 1};
  if (files_.type == ".obj") use(kNormal, aiTextureType_NORMALS);  // A DAE's may be heights.
  return material;
}

}  // namespace farlight
