#include "renderer/import/gltf_material.h"

#include <tbb/parallel_for_each.h>

#include <cmath>

#include "renderer/core/text.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_coordinates.h"
#include "renderer/import/gltf_extension.h"
#include "renderer/import/prepare_texture.h"
#include "renderer/shading/brdf.h"

namespace farlight {
namespace {

// The uses that wait for each image, in each format.
using Wanted = std::map<std::pair<int, TexelFormat>, std::vector<TextureUse*>>;

float Unit(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

Wrap WrapOf(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

AlphaMode AlphaModeOf(const std::string& name) {
  if (name == "OPAQUE") return AlphaMode::kOpaque;
  if (name == "MASK") return AlphaMode::kMask;
  if (name == "BLEND") return AlphaMode::kBlend;
  Reject("alphaMode is {}; expected OPAQUE, MASK or BLEND", Quoted(name));
}

MaterialFactors ReadFactors(const tinygltf::Material& source) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const double strength =
      std::max(GltfExtension(source.extensions, "KHR_materials_emissive_strength")
                   .Number("emissiveStrength", 1),
               0.0);
  MaterialFactors factors;
  for (size_t i = 0; i < 3; ++i) {
    factors.base_color[i] = Unit(pbr.baseColorFactor.at(i));
    if (i < source.emissiveFactor.size()) {
      factors.emissive[i] = Bounded(std::max(source.emissiveFactor[i], 0.0) * strength);
    }
  }
  factors.opacity = Unit(pbr.baseColorFactor.at(3));
  factors.metallic = Unit(pbr.metallicFactor);
  factors.roughness = Unit(pbr.roughnessFactor);
  factors.normal_scale = Bounded(source.normalTexture.scale);
  factors.occlusion_strength = Unit(source.occlusionTexture.strength);
  factors.alpha_cutoff = Bounded(source.alphaCutoff);
  factors.alpha_mode = AlphaModeOf(source.alphaMode.empty() ? "OPAQUE" : source.alphaMode);
  factors.unlit = source.extensions.count("KHR_materials_unlit");
  factors.double_sided = source.doubleSided ? 1 : 0;
  return factors;
}

void ReadGlass(const tinygltf::Material& source, MaterialFactors& factors) {
  const GltfExtension volume(source.extensions, "KHR_materials_volume");
  factors.transmission = Unit(GltfExtension(source.extensions, "KHR_materials_transmission")
                                  .Number("transmissionFactor", 0));
  if (factors.transmission == 0) return;
  factors.thin = volume.Number("thicknessFactor", 0) <= 0;
  if (const double distance = volume.Number("attenuationDistance", 0); distance > 0) {
    factors.attenuation_distance = Bounded(std::max(distance, 1e-9));
    std::ranges::transform(volume.Numbers<3>("attenuationColor", {1, 1, 1}),
                           factors.attenuation_color.begin(), Unit);
  }
}

void ReadLayers(const tinygltf::Material& source, MaterialFactors& factors) {
  const auto extension = [&](const std::string& name) {
    return GltfExtension(source.extensions, "KHR_materials_" + name);
  };
  const auto positive = [](double value) { return Bounded(std::max(value, 0.0)); };
  ExtensionFactors& e = factors.extended;
  const GltfExtension specular = extension("specular");
  factors.specular = Unit(specular.Number("specularFactor", 1));
  std::ranges::transform(specular.Numbers<3>("specularColorFactor", {1, 1, 1}),
                         e.specular_color.begin(), positive);
  // An index of 0 stands for an infinite one.
  const double ior = extension("ior").Number("ior", 1.5);
  factors.ior =
      static_cast<float>(std::clamp(ior == 0 ? 1e3 : ior, 1.0, factors.glass() ? 4 : 1e3));

  const GltfExtension coat = extension("clearcoat");
  e.coat = Unit(coat.Number("clearcoatFactor", 0));
  e.coat_roughness = Unit(coat.Number("clearcoatRoughnessFactor", 0));
  e.coat_normal_scale = Bounded(coat.Inner("clearcoatNormalTexture").Number("scale", 1));
  const GltfExtension sheen = extension("sheen");
  std::ranges::transform(sheen.Numbers<3>("sheenColorFactor", {0, 0, 0}), e.sheen.begin(), Unit);
  e.sheen_roughness = Unit(sheen.Number("sheenRoughnessFactor", 0));
  e.anisotropy = Unit(extension("anisotropy").Number("anisotropyStrength", 0));
  e.grain_rad = Bounded(extension("anisotropy").Number("anisotropyRotation", 0));
  const GltfExtension film = extension("iridescence");
  e.iridescence = Unit(film.Number("iridescenceFactor", 0));
  e.film_ior = static_cast<float>(std::clamp(film.Number("iridescenceIor", 1.3), 1.0, 10.0));
  e.film_nm = {positive(film.Number("iridescenceThicknessMinimum", 100)),
               positive(film.Number("iridescenceThicknessMaximum", 400))};
}

// It is a non-metal whose reflectance is the specular colour.
void ReadSpecularGlossiness(const tinygltf::Material& source, MaterialFactors& factors) {
  const std::string name = "KHR_materials_pbrSpecularGlossiness";
  if (!source.extensions.contains(name)) return;
  const GltfExtension glossy(source.extensions, name);
  const auto diffuse = glossy.Numbers<4>("diffuseFactor", {1, 1, 1, 1});
  const auto specular = glossy.Numbers<3>("specularFactor", {1, 1, 1});
  for (size_t i = 0; i < 3; ++i) {
    factors.base_color[i] = Unit(diffuse[i]);
    factors.extended.specular_color[i] = Unit(specular[i]) / shading::kDielectricF0;
  }
  factors.opacity = Unit(diffuse[3]);
  factors.metallic = 0;
  factors.roughness = 1 - Unit(glossy.Number("glossinessFactor", 1));
  factors.extended.glossy = 1;
}

void ReadTextureUses(const GltfDocument& document, const tinygltf::Material& source,
                     Material& material, Wanted& wanted, std::set<std::string>& warnings) {
  const UvPlan plan = PlanCoordinates(source);
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    const auto [index, channel, transform] = plan.textures[slot];
    if (index < 0) continue;
    const tinygltf::Texture& texture = Element(document.model->textures, index, "textures");
    if (!document.images.contains(texture.source)) Reject("textures[{}] has no image", index);
    if (channel < 0) {
      warnings.insert("a material uses over two sets of coordinates; textures beyond are left out");
      continue;
    }
    TextureUse& use = material.textures[slot];
    if (texture.sampler >= 0) {
      const auto& sampler = Element(document.model->samplers, texture.sampler, "samplers");
      use.sampling = {WrapOf(sampler.wrapS), WrapOf(sampler.wrapT),
                      sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST};
    }
    use.sampling.uv_set = channel;
    use.transform = transform;
    wanted[{texture.source, FormatFor(static_cast<TextureSlot>(slot))}].push_back(&use);
  }
}

}  // namespace

std::map<int, Material> ReadGltfMaterials(const GltfDocument& document,
                                          const std::set<int>& indices,
                                          std::set<std::string>& warnings) {
  std::map<int, Material> materials;
  Wanted wanted;
  for (const int index : indices) {
    const tinygltf::Material source =
        index < 0 ? tinygltf::Material() : document.model->materials.at(index);
    At(fmt::format("materials[{}]", index), [&] {
      static_cast<MaterialFactors&>(materials[index]) = ReadFactors(source);
      ReadGlass(source, materials[index]);
      ReadLayers(source, materials[index]);
      ReadSpecularGlossiness(source, materials[index]);
      ReadTextureUses(document, source, materials[index], wanted, warnings);
    });
  }
  tbb::parallel_for_each(wanted, [&](const Wanted::value_type& entry) {
    const GltfImage& image = document.images.at(entry.first.first);
    const auto texture = At(image.place, [&] {
      return ImportTexture(
          image.buffer_view < 0 ? image.bytes : BufferViewBytes(*document.model, image.buffer_view),
          entry.first.second);
    });
    for (TextureUse* use : entry.second) use->texture = texture;
  });
  return materials;
}

}  // namespace farlight
