#include "renderer/import/gltf_coordinates.h"

#include <cmath>
#include <set>

#include "renderer/import/gltf_extension.h"

namespace farlight {
namespace {

struct TextureInfo {
  int index = -1;
  UvChannel channel;
};

UvChannel ChannelOf(int set, const GltfExtension& transform) {
  const auto [left, top] = transform.Numbers<2>("offset", {0, 0});
  const auto [wide, high] = transform.Numbers<2>("scale", {1, 1});
  const double angle = transform.Number("rotation", 0);
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  UvChannel channel{transform.Index("texCoord", set)};
  std::ranges::transform(
      std::array{cosine * wide, sine * high, left, -sine * wide, cosine * high, top},
      channel.rows.begin(), Bounded);
  return channel;
}

std::array<TextureInfo, kTextureSlots> TexturesOf(const tinygltf::Material& material) {
  const auto core = [](const auto& info) {
    return TextureInfo{info.index,
                       ChannelOf(info.texCoord, {info.extensions, "KHR_texture_transform"})};
  };
  const auto extended = [&](const std::string& extension, const char* key) {
    const GltfExtension info =
        GltfExtension(material.extensions, "KHR_materials_" + extension).Inner(key);
    return TextureInfo{info.Index("index", -1),
                       ChannelOf(info.Index("texCoord", 0),
                                 info.Inner("extensions").Inner("KHR_texture_transform"))};
  };
  std::array<TextureInfo, kTextureSlots> infos{
      core(material.pbrMetallicRoughness.baseColorTexture),
      core(material.pbrMetallicRoughness.metallicRoughnessTexture),
      core(material.normalTexture),
      core(material.occlusionTexture),
      core(material.emissiveTexture),
      extended("specular", "specularTexture"),
      extended("specular", "specularColorTexture"),
      extended("transmission", "transmissionTexture"),
      extended("clearcoat", "clearcoatTexture"),
      extended("clearcoat", "clearcoatRoughnessTexture"),
      extended("clearcoat", "clearcoatNormalTexture"),
      extended("sheen", "sheenColorTexture"),
      extended("sheen", "sheenRoughnessTexture"),
      extended("anisotropy", "anisotropyTexture"),
      extended("iridescence", "iridescenceTexture"),
      extended("iridescence", "iridescenceThicknessTexture")};
  if (material.extensions.contains("KHR_materials_pbrSpecularGlossiness")) {
    infos[kBaseColor] = extended("pbrSpecularGlossiness", "diffuseTexture");
    infos[kMetallicRoughness] = {};
    infos[kSpecularColor] = extended("pbrSpecularGlossiness", "specularGlossinessTexture");
  }
  return infos;
}

}  // namespace

UvPlan PlanCoordinates(const tinygltf::Material& material) {
  const std::array<TextureInfo, kTextureSlots> infos = TexturesOf(material);
  std::set<UvChannel> ways;
  for (const TextureInfo& info : infos) {
    if (info.index >= 0) ways.insert(info.channel);
  }
  UvPlan plan;
  std::array<bool, 2> taken{};
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    auto [index, wanted] = infos[slot];
    if (index < 0) continue;
    const UvTransform kept = ways.size() > 2 ? std::exchange(wanted.rows, kUnmoved) : kUnmoved;
    const int channel = plan.channels[0] == wanted   ? 0
                        : plan.channels[1] == wanted ? 1
                        : !taken[0]                  ? 0
                        : !taken[1]                  ? 1
                                                     : -1;
    plan.textures[slot] = {index, channel, kept};
    if (channel < 0) continue;
    taken[channel] = true;
    plan.channels[channel] = wanted;
  }
  for (const TextureSlot slot : {kCoatNormal, kAnisotropy, kNormal}) {
    if (infos[slot].index >= 0) plan.tangent_channel = std::max(plan.textures[slot].channel, 0);
  }
  return plan;
}

}  // namespace farlight
