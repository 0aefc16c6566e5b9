#include "renderer/import/gltf_animation.h"

#include <algorithm>

#include "renderer/core/text.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/rig_builder.h"

namespace farlight {
namespace {

uint32_t IndexOf(const std::string& word, const std::vector<std::string>& known, const char* key) {
  const auto found = std::ranges::find(known, word);
  if (found == known.end()) Reject("{} is {}{}", key, Quoted(word), Suggestion(word, known));
  return found - known.begin();
}

Channel ReadChannel(const tinygltf::Model& gltf, const tinygltf::AnimationSampler& sampler,
                    const std::string& path, uint32_t node, size_t targets) {
  Channel channel{
      node, Channel::Path{IndexOf(path, {"translation", "rotation", "scale", "weights"}, "path")},
      Channel::Curve{
          IndexOf(sampler.interpolation, {"LINEAR", "STEP", "CUBICSPLINE"}, "interpolation")},
      At("input", [&] { return ReadFiniteAccessor(gltf, sampler.input).values; }),
      At("output", [&] { return ReadFiniteAccessor(gltf, sampler.output).values; })};
  if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
    Reject("input: expected times in rising order");
  const size_t expected = channel.times.size() * (channel.curve == Channel::kCubic ? 3 : 1) *
                          std::array<size_t, 4>{3, 4, 3, targets}[channel.path];
  if (channel.values.size() != expected)
    Reject("output has {} numbers; expected {}", channel.values.size(), expected);
  return channel;
}

}  // namespace

std::vector<Animation> ReadGltfAnimations(const tinygltf::Model& gltf,
                                          const std::vector<int32_t>& places,
                                          const std::vector<RigNode>& nodes) {
  std::vector<Animation> animations;
  UniqueNames names;
  std::set<std::pair<uint32_t, Channel::Path>> driven;
  for (const tinygltf::Animation& source : gltf.animations) {
    const size_t index = animations.size();
    Animation& animation = animations.emplace_back(Animation{names.Take(source.name, index)});
    for (size_t i = 0; i < source.channels.size(); ++i) {
      At(fmt::format("animations[{}].channels[{}]", index, i), [&] {
        const tinygltf::AnimationChannel& given = source.channels[i];
        const int32_t node = Element(places, given.target_node, "nodes");
        if (node < 0 || (given.target_path == "weights" && nodes[node].weights.empty())) return;
        const Channel& channel = animation.channels.emplace_back(
            ReadChannel(gltf, Element(source.samplers, given.sampler, "samplers"),
                        given.target_path, node, nodes[node].weights.size()));
        animation.duration = std::max<double>(animation.duration, channel.times.back());
      });
    }
    animation.automatic = !animation.channels.empty() &&
                          std::ranges::none_of(animation.channels, [&](const Channel& channel) {
                            return driven.contains({channel.node, channel.path});
                          });
    for (const Channel& channel : animation.channels) {
      if (animation.automatic) driven.emplace(channel.node, channel.path);
    }
  }
  return animations;
}

}  // namespace farlight
