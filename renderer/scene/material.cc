#include "renderer/scene/material.h"

#include <cmath>

#include "renderer/shading/thin_film.h"

namespace farlight {
namespace {

shading::vec3 Vector(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

}  // namespace

bool Material::layered() const {
  const ExtensionFactors& e = extended;
  return unlit == 0 &&
         ((ior != 1.5f && transmission < 1) || Vector(e.specular_color) != shading::vec3(1) ||
          Vector(e.sheen) != shading::vec3(0) || e.anisotropy > 0 || e.iridescence > 0 ||
          e.coat > 0 || textures[kSpecular].texture || textures[kSpecularColor].texture ||
          (glass() && textures[kTransmission].texture));
}

shading::LayerFactors Material::layer_factors() const {
  const ExtensionFactors& e = extended;
  return {Vector(e.specular_color) * shading::F0Between(ior, 1),
          e.glossy,
          Vector(e.sheen),
          e.sheen_roughness,
          {std::cos(e.grain_rad), std::sin(e.grain_rad)},
          e.anisotropy,
          transmission,
          e.iridescence,
          e.film_ior,
          e.film_nm[0],
          e.film_nm[1],
          e.coat,
          e.coat_roughness,
          e.coat_normal_scale,
          ior,
          -log(max(Vector(attenuation_color), 1e-9f)) / attenuation_distance,
          0};
}

Material Overridden(Material material, const MaterialOverride& given, bool solid) {
  for (int slot = 0; slot < kCoreSlots; ++slot) {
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
  material.phong = given.phong.value_or(material.phong);
  material.unlit = given.unlit.value_or(material.unlit != 0) ? 1 : 0;

  if (solid && material.transparent()) material.double_sided = 0;
  material.double_sided = given.double_sided.value_or(material.double_sided != 0) ? 1 : 0;
  return material;
}

}  // namespace farlight
