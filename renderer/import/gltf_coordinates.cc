#include "renderer/import/gltf_coordinates.h"

#include <cmath>
#include <optional>

#include "renderer/import/gltf_extension.h"

namespace farlight {
namespace {

template <typename Info>
std::optional<UvChannel> ChannelOf(const Info& info) {
  if (info.index < 0) return std::nullopt;
  const GltfExtension transform(info.extensions, "KHR_texture_transform");
  const auto [left, top] = transform.Numbers<2>("offset", {0, 0});
  const auto [wide, high] = transform.Numbers<2>("scale", {1, 1});
  const double angle = transform.Number("rotation", 0);
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  return UvChannel{transform.Index("texCoord", info.texCoord),
                   {cosine * wide, sine * high, left, -sine * wide, cosine * high, top}};
}

}  // namespace

UvPlan PlanCoordinates(const tinygltf::Material& material) {
  // By TextureSlot.
  const std::array wanted{ChannelOf(material.pbrMetallicRoughness.baseColorTexture),
                          ChannelOf(material.pbrMetallicRoughness.metallicRoughnessTexture),
                          ChannelOf(material.normalTexture), ChannelOf(material.occlusionTexture),
                          ChannelOf(material.emissiveTexture)};
  UvPlan plan;
  std::array<bool, 2> taken{};
  for (const TextureSlot slot : {kBaseColor, kEmissive, kNormal, kMetallicRoughness, kOcclusion}) {
    if (!wanted[slot]) continue;
    int& channel = plan.channel_of[slot];
    channel = plan.channels[0] == wanted[slot]   ? 0
              : plan.channels[1] == wanted[slot] ? 1
              : !taken[0]                        ? 0
              : !taken[1]                        ? 1
                                                 : -1;
    if (channel < 0) continue;
    taken[channel] = true;
    plan.channels[channel] = *wanted[slot];
  }
  return plan;
}

}  // namespace farlight
