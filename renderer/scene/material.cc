#include "renderer/scene/material.h"

namespace farlight {

Material Overridden(Material material, const MaterialOverride& given, bool solid) {
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    if (const auto& texture = given.textures[slot]) material.textures[slot] = {*texture, {}};
  }
  if (given.textures[kEmissive].value_or(nullptr)) material.emissive = {1, 1, 1};
  if (given.opacity.value_or(1) < 1) material.alpha_mode = AlphaMode::kBlend;

  material.base_color = given.base_color.value_or(material.base_color);
  material.opacity = given.opacity.value_or(material.opacity);
  material.metallic = given.metallic.value_or(material.metallic);
  material.roughness = given.roughness.value_or(material.roughness);
  material.specular = given.specular.value_or(material.specular);
  material.transmission = given.transmission.value_or(material.transmission);
  material.ior = given.ior.value_or(material.ior);
  material.attenuation_color = given.attenuation_color.value_or(material.attenuation_color);
  material.attenuation_distance =
      given.attenuation_distance.value_or(material.attenuation_distance);
  material.emissive = given.emissive.value_or(material.emissive);
  material.uv_scale = given.uv_scale.value_or(material.uv_scale);
  material.alpha_cutoff = given.alpha_cutoff.value_or(material.alpha_cutoff);
  material.alpha_mode = given.alpha_mode.value_or(material.alpha_mode);
  material.unlit = given.unlit.value_or(material.unlit != 0) ? 1 : 0;

  if (solid && material.transparent()) material.double_sided = 0;
  material.double_sided = given.double_sided.value_or(material.double_sided != 0) ? 1 : 0;
  return material;
}

}  // namespace farlight
