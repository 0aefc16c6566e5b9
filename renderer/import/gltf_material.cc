#include "renderer/import/gltf_material.h"

#include <tbb/parallel_for_each.h>

#include <cmath>

#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_coordinates.h"
#include "renderer/import/gltf_extension.h"
#include "renderer/import/prepare_texture.h"

namespace farlight {
namespace {

// The uses that wait for each image, in each format.
using Wanted = std::map<std::pair<int, TexelFormat>, std::vector<TextureUse*>>;

float Unit(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

float Bounded(double value) {
  return static_cast<float>(std::clamp(value, -limits::kMagnitude, limits::kMagnitude));
}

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

void ReadDielectric(const tinygltf::Material& source, MaterialFactors& factors,
                    std::set<std::string>& warnings) {
  const GltfExtension specular(source.extensions, "KHR_materials_specular");
  const GltfExtension transmission(source.extensions, "KHR_materials_transmission");
  const GltfExtension volume(source.extensions, "KHR_materials_volume");
  const double ior = GltfExtension(source.extensions, "KHR_materials_ior").Number("ior", 1.5);
  factors.ior = static_cast<float>(std::clamp(ior, 1.0, 4.0));
  factors.specular = Unit(specular.Number("specularFactor", 1));
  if (specular.Has("specularTexture") || specular.Has("specularColorTexture") ||
      specular.Numbers<3>("specularColorFactor", {1, 1, 1}) != std::array<double, 3>{1, 1, 1})
    warnings.insert("its specular colours and textures are ignored");
  if (transmission.Has("transmissionTexture")) {
    warnings.insert("glass that has a transmissionTexture is drawn opaque");
    return;
  }
  factors.transmission = Unit(transmission.Number("transmissionFactor", 0));
  if (factors.transmission == 0) {
    if (std::abs(ior - 1.5) > 0.1) warnings.insert("the ior of what is not glass is ignored");
    return;
  }
  factors.thin = volume.Number("thicknessFactor", 0) <= 0;
  if (const double distance = volume.Number("attenuationDistance", 0); distance > 0) {
    factors.attenuation_distance = Bounded(std::max(distance, 1e-9));
    std::ranges::transform(volume.Numbers<3>("attenuationColor", {1, 1, 1}),
                           factors.attenuation_color.begin(), Unit);
  }
}

void ReadTextureUses(const GltfDocument& document, const tinygltf::Material& source,
                     Material& material, Wanted& wanted, std::set<std::string>& warnings) {
  const UvPlan plan = PlanCoordinates(source);
  const auto read = [&](TextureSlot slot, const auto& info) {
    if (info.index < 0) return;
    const tinygltf::Texture& texture = Element(document.model->textures, info.index, "textures");
    if (!document.images.contains(texture.source)) Reject("textures[{}] has no image", info.index);
    if (plan.channel_of[slot] < 0) {
      warnings.insert("a material places its textures in over two ways; those beyond are left out");
      return;
    }
    Sampling& sampling = material.textures[slot].sampling;
    if (texture.sampler >= 0) {
      const auto& sampler = Element(document.model->samplers, texture.sampler, "samplers");
      sampling = {WrapOf(sampler.wrapS), WrapOf(sampler.wrapT),
                  sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST};
    }
    sampling.uv_set = plan.channel_of[slot];
    wanted[{texture.source, FormatFor(slot)}].push_back(&material.textures[slot]);
  };
  read(kBaseColor, source.pbrMetallicRoughness.baseColorTexture);
  read(kMetallicRoughness, source.pbrMetallicRoughness.metallicRoughnessTexture);
  read(kNormal, source.normalTexture);
  read(kOcclusion, source.occlusionTexture);
  read(kEmissive, source.emissiveTexture);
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
      ReadDielectric(source, materials[index], warnings);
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
